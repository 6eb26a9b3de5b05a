// Usage: node trace_processor.js FOLDER < REQUESTS > REPLIES
// Runs Perfetto's trace processor, which FOLDER has as WebAssembly for a browser's worker.
const fs = require("fs");
const path = require("path");
const vm = require("vm");

const folder = process.argv[2];

// The worker fetches its own code, and this is all that it needs of the network.
class LocalRequest {
  open(method, name) {
    this.name = name;
  }

  send() {
    this.response = fs.readFileSync(path.join(folder, path.basename(this.name)));
  }
}

const worker = { location: { href: "" } };
Object.assign(globalThis, { self: worker, importScripts() {}, XMLHttpRequest: LocalRequest });
console.log = console.error;
vm.runInThisContext(fs.readFileSync(path.join(folder, "engine_bundle.js"), "utf8"));

const replies = [];
const port = { postMessage: (reply) => replies.push(reply) };
worker.onmessage({ data: port });
require("timers").setImmediate(() => {
  port.onmessage({ data: new Uint8Array(fs.readFileSync(0)) });
  replies.forEach((reply) => process.stdout.write(reply));
});
