// A view on the official MCP Apps package, with lines on standard streams in place of postMessage.
// It uses each of its methods once. When the host tears it down, it writes what it saw to a file.

import { writeFileSync } from "node:fs";
import { createInterface } from "node:readline";
import { pathToFileURL } from "node:url";

const [bundle, reportFile, borrows] = process.argv.slice(2);
const { App } = await import(pathToFileURL(bundle));
console.debug = console.log = console.error;

const seen = { errors: [] };
const lines = createInterface({ input: process.stdin });
const transport = {
  async start() {
    lines.on("line", (line) => transport.onmessage(JSON.parse(line)));
  },
  async send(message) {
    process.stdout.write(`${JSON.stringify(message)}\n`);
  },
  async close() {},
};
lines.on("close", () => writeFileSync(reportFile, JSON.stringify(seen)));

const app = new App({ name: "timer", version: "1" }, {}, { autoResize: false });
app.onerror = (error) => seen.errors.push(String(error));
for (const event of ["toolinputpartial", "toolinput", "toolresult", "toolcancelled", "hostcontextchanged"]) {
  app.addEventListener(event, (params) => (seen[event] = params));
}
app.onteardown = () => ({ saved: true });

await app.connect(transport);
const text = { type: "text", text: "Ready." };
const link = { type: "resource_link", name: "recipe", uri: "tea://recipe" };
seen.host = app.getHostVersion();
seen.context = app.getHostContext();
seen.openLink = await app.openLink({ url: "https://example.com" });
seen.downloadFile = await app.downloadFile({ contents: [link] });
seen.message = await app.sendMessage({ role: "user", content: [text] });
seen.modelContext = await app.updateModelContext({ content: [text], structuredContent: { n: 1 } });
await app.setViewState({ seconds: 60 });
seen.displayMode = await app.requestDisplayMode({ mode: "pip" });
if (borrows === "yes") {
  seen.call = await app.callServerTool({ name: "brew", arguments: { tea: "assam" } });
}
await app.sendSizeChanged({ width: 320, height: 200 });
await app.requestTeardown();
