// The picture, the wipe, and what the pointer and the keys do there.
import { camera, dolly, focusOn, slide, turn } from "./camera.js";
import { byId, clamp, download, press, rounded, toast } from "./dom.js";
import { ask, news, on, tell, wish, wishes } from "./link.js";

const CLICK_PIXELS = 4;
const FLIGHT = { KeyW: [0, 0, 1], KeyS: [0, 0, -1], KeyA: [-1, 0, 0], KeyD: [1, 0, 0], KeyQ: [0, -1, 0], KeyE: [0, 1, 0] };
const frame = byId("frame");
const tools = { flies: null, focuses: false, wipe: 0.5 };

const hasStyle = () => Boolean(news.style && news.style.text && !wishes.probe);
const showsStyle = () => hasStyle() && Boolean(news.styled) && news.styled.sitting === news.picture.sitting;

function draw() {
  for (const [id, isOn] of Object.entries({ orbit: !tools.flies, fly: tools.flies, inspect: !tools.focuses, focus: tools.focuses })) {
    press(byId(id), Boolean(isOn));
  }
  frame.classList.toggle("focusing", tools.focuses);
  byId("help").textContent = `Drag to ${tools.flies ? "look" : "orbit"} · right-drag to pan · scroll to zoom · W A S D to fly`;
  byId("wipe").hidden = !hasStyle();
  byId("wipe").style.left = `${100 * tools.wipe}%`;
  byId("wipe").setAttribute("aria-valuenow", Math.round(100 * tools.wipe));
  byId("styled").hidden = !news.picture || !showsStyle();
  byId("styled").style.clipPath = `inset(0 0 0 ${100 * tools.wipe}%)`;
  byId("picture").style.clipPath = byId("styled").hidden ? "none" : `inset(0 ${100 - 100 * tools.wipe}% 0 0)`;
}

function use(changes) {
  Object.assign(tools, changes);
  tools.wipe = clamp(tools.wipe, 0, 1);
  draw();
}

function drawStatus() {
  const { size, samples, seconds, isFinished } = news.picture;
  const work = samples ? `${samples} sample${samples > 1 ? "s" : ""} a pixel · ${seconds.toFixed(1)} s` : "draft";
  const styling = hasStyle() && !(showsStyle() && news.styled.samples) ? " · styling…" : "";
  byId("status").textContent = `${size.join(" × ")} · ${wishes.probe ? "a node's value" : work}${isFinished ? " · done" : ""}${styling}`;
}

for (const topic of ["picture", "styled"]) {
  on(topic, ({ image, size }) => {
    byId(topic).src = image;
    frame.style.setProperty("--aspect", size[0] / size[1]);
    draw();
    drawStatus();
  });
}
on("style", draw);
on("scene", ({ format }) => use({ flies: tools.flies === null ? /BSP|PSB/.test(format) : tools.flies }));
on("wished", (changes) => {
  byId("pin").hidden = byId("pin").hidden || "camera" in changes;
});

function placeOf(event) {
  const box = frame.getBoundingClientRect();
  return { x: (event.clientX - box.left) / box.width, y: (event.clientY - box.top) / box.height };
}

async function click(place) {
  const surface = await ask("pick", place);
  if (!surface.ray) {
    toast("There is no surface there.");
  } else if (tools.focuses) {
    toast(`Focused at ${rounded(focusOn(surface))}${camera().aperture === 0 ? ". Open the aperture to see it." : ""}`);
  } else {
    Object.assign(byId("pin").style, { left: `${100 * place.x}%`, top: `${100 * place.y}%` });
    byId("pin").hidden = false;
    tell("picked", surface);
  }
}

function dragCamera(event, pans) {
  const side = Math.min(frame.clientWidth, frame.clientHeight);
  const [across, down] = [(event.clientX - drag.x) / side, (event.clientY - drag.y) / side];
  const span = 2 * Math.tan((camera().fov || 50) * Math.PI / 360);
  if (pans) {
    slide(-across * span, down * span, 0);
  } else {
    turn(2 * across, 2 * down, tools.flies);
  }
}

let drag = null;
frame.addEventListener("pointerdown", (event) => {
  drag = { x: event.clientX, y: event.clientY, wipes: event.target === byId("wipe"), pans: event.button > 0 || event.shiftKey };
  frame.setPointerCapture(event.pointerId);
});
frame.addEventListener("pointermove", (event) => {
  if (drag && drag.wipes) {
    use({ wipe: placeOf(event).x });
  } else if (drag && news.scene && (drag.moved || Math.hypot(event.clientX - drag.x, event.clientY - drag.y) > CLICK_PIXELS)) {
    dragCamera(event, drag.pans);
    Object.assign(drag, { x: event.clientX, y: event.clientY, moved: true });
  }
});
frame.addEventListener("pointerup", (event) => {
  if (drag && !drag.moved && !drag.wipes && !drag.pans) {
    click(placeOf(event));
  }
  drag = null;
});
frame.addEventListener("pointercancel", () => { drag = null; });
frame.addEventListener("contextmenu", (event) => event.preventDefault());
frame.addEventListener("wheel", (event) => {
  event.preventDefault();
  const notches = clamp(event.deltaY / (event.deltaMode ? 3 : 100), -1, 1);
  if (tools.flies) {
    slide(0, 0, -0.15 * notches);
  } else {
    dolly(1.15 ** notches);
  }
}, { passive: false });
byId("wipe").addEventListener("keydown", ({ key }) => use({ wipe: tools.wipe + ({ ArrowLeft: -0.05, ArrowRight: 0.05 }[key] || 0) }));

const held = new Set();
let speed = 1;
let flownAt = null;
function fly(now) {
  const seconds = clamp((now - flownAt) / 1000, 0, 0.1);
  flownAt = held.size ? now : null;
  if (held.size) {
    slide(...[0, 1, 2].map((axis) => [...held].reduce((sum, code) => sum + FLIGHT[code][axis], 0) * 0.6 * speed * seconds));
    requestAnimationFrame(fly);
  }
}
document.addEventListener("keydown", (event) => {
  speed = event.shiftKey ? 3 : 1;
  if (FLIGHT[event.code] && news.scene && !event.ctrlKey && !event.metaKey && !event.target.matches("textarea, select, [type=text]")) {
    held.add(event.code);
    if (flownAt === null) {
      flownAt = performance.now() - 1000 / 60;
      fly(performance.now());
    }
  }
});
document.addEventListener("keyup", (event) => held.delete(event.code));
window.addEventListener("blur", () => held.clear());

byId("orbit").onclick = () => use({ flies: false });
byId("fly").onclick = () => use({ flies: true });
byId("inspect").onclick = () => use({ focuses: false });
byId("focus").onclick = () => use({ focuses: true });
byId("home").onclick = () => wish({ camera: null });

// As it is shown, wipe and all.
byId("save-picture").onclick = async () => {
  const [width, height] = news.picture.size;
  const canvas = Object.assign(document.createElement("canvas"), { width, height });
  const context = canvas.getContext("2d");
  const split = Math.round(showsStyle() ? tools.wipe * width : width);
  await Promise.all([byId("picture"), ...showsStyle() ? [byId("styled")] : []].map((image) => image.decode()));
  context.drawImage(byId("picture"), 0, 0, width, height);
  if (split < width) {
    context.rect(split, 0, width, height);
    context.clip();
    context.clearRect(0, 0, width, height);
    context.drawImage(byId("styled"), 0, 0, width, height);
  }
  download(`${news.scene.name.replace(/\.[^.]*$/, "")}.png`, canvas.toDataURL());
};
draw();
