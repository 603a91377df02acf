// Joining with a typed code, or with the one in a QR code's address. A fragment never reaches a log.
import { api } from "./lib/api.js";
import { acting, byId } from "./lib/dom.js";

const form = byId("join");
form.addEventListener("submit", (event) => {
  event.preventDefault();
  acting(form.querySelector("button"), async () => {
    await api("POST", "/api/join", { code: form.code.value });
    location.replace("/");
  });
});

function useFragment() {
  if (!location.hash) return;
  form.code.value = location.hash.slice(1);
  history.replaceState(null, "", "/join");
  form.requestSubmit();
}
addEventListener("hashchange", useFragment);
useFragment();
