// Usage: measure.js CHROMIUM PAGE
// For bench/page_part.py. Prints the page's number of events, and its times in ms, as JSON.
const { pathToFileURL } = require("url");
const { launch, settle } = require("./chromium.js");

/** Runs in the page. A key goes down before each frame, and the page draws in that frame. */
async function timeFrames() {
  const frame = () => new Promise((resolve) => requestAnimationFrame(resolve));
  const keys = [..."wwwwddaawwwwddaawwwwssssssssssss".repeat(3)];
  let drawing = 0;
  await frame();
  const start = performance.now();
  for (const key of keys) {
    let before = 0;
    requestAnimationFrame(() => before = performance.now());
    document.body.dispatchEvent(new KeyboardEvent("keydown", { key, bubbles: true }));
    await frame();
    // A canvas puts off its work until its pixels are needed.
    (await createImageBitmap(document.querySelector("#tracks canvas"))).close();
    drawing += performance.now() - before;
  }
  return { redraw: drawing / keys.length, frame: (performance.now() - start) / keys.length };
}

async function timed(page, action) {
  const start = performance.now();
  await action();
  await settle(page);
  return performance.now() - start;
}

async function main([program, file]) {
  const browser = await launch(program);
  const page = await browser.newPage({ viewport: { width: 1600, height: 1000 } });
  await settle(page);
  const open = await timed(page, async () => {
    await page.goto(`${pathToFileURL(file)}#tab=timeline`);
    await page.locator(".row").first().waitFor();
  });
  const events = Number((await page.textContent("#status")).replace(/\D/g, ""));
  const frames = await page.evaluate(timeFrames);
  const search = await timed(page, () => page.fill("[type=search]", "n=47"));
  console.log(JSON.stringify({ events, open, ...frames, search }));
  await browser.close();
}

main(process.argv.slice(2));
