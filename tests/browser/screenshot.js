// Usage: screenshot.js CHROMIUM PAGE PICTURE
// For scripts/make-screenshot. Follows the verdict's first evidence, and zooms out to what led to it.
const { pathToFileURL } = require("url");
const { launch, settle } = require("./chromium.js");

async function main([program, file, path]) {
  const browser = await launch(program, "--disable-lcd-text");
  const page = await browser.newPage({ viewport: { width: 1200, height: 740 } });
  await page.goto(pathToFileURL(file).href);
  await page.locator(".evidence a").first().click();
  await page.mouse.move(0, 0);
  await settle(page);
  const [from, to] = new URL(page.url()).hash.match(/view=(\d+)_(\d+)/).slice(1).map(Number);
  for (let length = to - from; length < 1e6; length *= 1.5) await page.keyboard.press("s");
  await page.keyboard.press("d");
  await settle(page);
  await page.screenshot({ path });
  await browser.close();
}

main(process.argv.slice(2));
