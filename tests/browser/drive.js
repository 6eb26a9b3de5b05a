// Usage: drive.js CHROMIUM report|verdicts PAGE | CHROMIUM speedscope PROFILE
// Uses a page as a reader would, saves screenshots, and prints what it found as JSON.
const path = require("path");
const { chromium } = require("playwright-core");

async function report(page, file) {
  await page.goto(`file://${path.resolve(file)}`);
  const found = { images: await page.locator("img").count(), title: await page.title() };
  const width = async (frame) => (await frame.boundingBox()).width;
  const frame = page.locator(".flame button").last();
  found.widths = [await width(frame)];
  await frame.click();
  found.widths.push(await width(page.locator(".flame button").last()));
  await page.locator(".flame button").first().click();
  await page.screenshot({ path: "light.png", fullPage: true });
  await page.emulateMedia({ colorScheme: "dark" });
  await page.screenshot({ path: "dark.png", fullPage: true });
  await page.fill("input[type=search]", "ONERROR");
  found.matches = await page.locator("#last_events tbody tr:visible td:last-child").allTextContents();
  return found;
}

async function verdicts(page, file) {
  await page.goto(`file://${path.resolve(file)}`);
  return {
    images: await page.locator("img").count(),
    rows: await page.locator("#report-verdict tbody tr").count(),
    texts: await page.locator(".verdict").allTextContents(),
  };
}

async function speedscope(page, file) {
  await page.goto(`file://${__dirname}/node_modules/speedscope/dist/release/index.html`);
  await page.setInputFiles("input[type=file]", file);
  await page.getByText("Left Heavy").waitFor();
  await page.waitForTimeout(500);
  await page.screenshot({ path: "speedscope.png" });
  await page.getByText("Sandwich").click();
  await page.getByText("Symbol Name").waitFor();
  return { text: await page.locator("body").innerText() };
}

async function main([executablePath, action, file]) {
  const browser = await chromium.launch({
    executablePath,
    args: ["--disable-quic", "--disable-background-networking", "--enable-unsafe-swiftshader"],
  });
  const page = await browser.newPage({ viewport: { width: 1200, height: 800 } });
  const [errors, requests] = [[], []];
  page.on("pageerror", (error) => errors.push(error.message));
  page.on("dialog", (dialog) => { errors.push(dialog.message()); dialog.dismiss(); });
  page.on("request", (request) => requests.push(request.url()));
  await page.route(/^https?:/, (route) => route.abort());
  const found = await { report, verdicts, speedscope }[action](page, file);
  console.log(JSON.stringify({ ...found, errors, requests }));
  await browser.close();
}

main(process.argv.slice(2));
