// Prints what Khronos's validator finds wrong with each glTF file.
import validator from "npm:gltf-validator@2.0.0-dev.3.10";

const faults = [];
for (const path of Deno.args) {
  const { issues } = await validator.validateBytes(await Deno.readFile(path), { maxIssues: 0 });
  faults.push(...issues.messages.filter(({ severity }) => severity < 2).slice(0, 5));
}
console.log(JSON.stringify(faults));
