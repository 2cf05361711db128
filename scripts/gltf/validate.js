// Runs Khronos's validator on each GLB named, prints its errors and warnings, and fails if there is an error.
const fs = require("node:fs");
const validator = require("gltf-validator");

async function main() {
  for (const file of process.argv.slice(2)) {
    const { issues } = await validator.validateBytes(new Uint8Array(fs.readFileSync(file)), { maxIssues: 0 });
    console.log(`${file}: ${issues.numErrors} errors, ${issues.numWarnings} warnings`);
    for (const issue of issues.messages.filter((message) => message.severity <= 1).slice(0, 10)) {
      console.log(`  ${issue.code} at ${issue.pointer}: ${issue.message}`);
    }
    if (issues.numErrors > 0) process.exitCode = 1;
  }
}

main().catch((error) => {
  console.error(String(error));
  process.exitCode = 1;
});
