// Debian's Chromium, for the tests, the benchmark and the README's screenshot.
const { chromium } = require("playwright-core");

/** `flags` are added to those that keep it off the network. */
exports.launch = (executablePath, ...flags) =>
  chromium.launch({ executablePath, args: ["--disable-quic", "--disable-background-networking", ...flags] });

/** Until the page has drawn what it was last told to. */
exports.settle = (page) => page.evaluate(() =>
  new Promise((resolve) => requestAnimationFrame(() => requestAnimationFrame(resolve))));
