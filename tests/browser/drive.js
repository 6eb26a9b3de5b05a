// Usage: drive.js CHROMIUM
// One browser for tests/browsing.py. Each line of input is a call of Playwright's, as JSON:
// [target, method, ...arguments]. Each line of output has its result, and all trouble since the last.
const readline = require("readline");
const { launch, settle } = require("./chromium.js");

const INPUTS = ["click", "move", "up", "wheel", "press", "pressSequentially", "fill", "selectOption", "goBack", "goForward"];
let trouble = [];

async function watchedPage(browser) {
  const page = await browser.newPage();
  page.on("pageerror", (error) => trouble.push(error.stack));
  page.on("console", (message) => message.type() === "error" && trouble.push(message.text()));
  page.on("dialog", (dialog) => trouble.push(`dialog: ${dialog.message()}`) && dialog.dismiss());
  page.on("request", (request) => request.isNavigationRequest() || trouble.push(`request: ${request.url()}`));
  await page.route(/^https?:/, (route) => route.abort());
  return page;
}

async function call(page, [target, method, ...values]) {
  const object = { page, mouse: page.mouse, keyboard: page.keyboard }[target] ?? page.locator(target);
  const result = await object[method](...values);
  if (INPUTS.includes(method)) await settle(page);
  else if (method !== "goto") return result;
}

async function main(program) {
  const browser = await launch(program, "--enable-unsafe-swiftshader");
  const page = await watchedPage(browser);
  for await (const line of readline.createInterface({ input: process.stdin })) {
    const answer = await call(page, JSON.parse(line)).then((result) => ({ result }), (error) => ({ failure: error.message }));
    console.log(JSON.stringify({ ...answer, trouble }));
    trouble = [];
  }
  await browser.close();
}

main(process.argv[2]);
