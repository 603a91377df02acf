// Revoking a code.
import { api } from "./lib/api.js";
import { confirmed, onPress } from "./lib/dom.js";

for (const button of document.querySelectorAll("[data-revoke]")) {
  const role = button.dataset.revoke;
  onPress(button, async () => {
    const effect = "Every other device that joined with it is shut out, and a new code is made.";
    if (!await confirmed(`Revoke the ${role}s' code?`, effect, "Revoke")) return;
    await api("DELETE", `/api/codes/${role}`);
    location.reload();
  });
}
