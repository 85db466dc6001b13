"use strict";
const byId = (id) => document.getElementById(id);
const clamp = (value, low, high) => Math.min(Math.max(value, low), high);
const stage = document.querySelector("main");
const thumbnails = [...document.querySelectorAll("nav button")];
const pictures = thumbnails.map((button) => ({
  name: button.textContent, caption: button.dataset.caption, source: button.querySelector("img").src,
}));
const layout = JSON.parse(byId("layout").textContent);
const columns = layout.columns || Math.ceil(Math.sqrt(pictures.length));
const size = ["width", "height"].map((side) => Number(document.querySelector("nav img").getAttribute(side)));
const SIDES = ["left", "right"];
const MOST_SCALE = 64;
const ZOOM_STEP = Math.SQRT2;
const PAN_STEP = 60;
const WIPE_STEP = 0.05;

// One view for both panes: `centre` is the point of the picture in the middle of each. A null scale fits the pane.
const view = { left: 0, right: Math.min(1, pictures.length - 1), wipe: 0.5, beside: false, scale: null, centre: [0, 0] };
view.all = Boolean(layout.grid);
const shown = {};

const paneSize = () => (view.all ? [stage.clientWidth / columns, stage.clientHeight / Math.ceil(pictures.length / columns)]
  : [stage.clientWidth / (view.beside ? 2 : 1), stage.clientHeight]);
const fitScale = () => Math.min(...paneSize().map((length, axis) => length / size[axis]));
const scale = () => view.scale || fitScale();

function element(tag, properties) {
  return Object.assign(document.createElement(tag), properties);
}

// Pictures of other sizes take the width of the first.
function place(pane, corner) {
  Object.assign(pane.firstElementChild.style, {
    width: `${size[0]}px`, transform: `translate(${corner[0]}px, ${corner[1]}px) scale(${scale()})`,
  });
  layout.insets.forEach(({ box, color }, index) => {
    const frame = pane.querySelectorAll(".frame")[index] || pane.appendChild(element("div", { className: "frame" }));
    const [left, top, right, bottom] = box.map((edge, i) => corner[i % 2] + edge * size[i % 2] * scale());
    Object.assign(frame.style, {
      color, left: `${left}px`, top: `${top}px`, width: `${right - left}px`, height: `${bottom - top}px`,
    });
  });
}

function drawGrid(corner) {
  const grid = byId("grid");
  grid.style.gridTemplateColumns = `repeat(${columns}, 1fr)`;
  pictures.forEach(({ name, caption, source }, index) => {
    if (!grid.children[index]) {
      grid.appendChild(element("div", { className: "pane" }))
        .append(element("img", { src: source, alt: "" }), element("p", { textContent: `${name}\n${caption}`.trim() }));
    }
    place(grid.children[index], corner);
  });
}

function zoomTo(box) {
  view.centre = size.map((length, axis) => length * (box[axis] + box[axis + 2]) / 2);
  view.scale = Math.min(...paneSize().map((length, axis) => 0.95 * length / (size[axis] * (box[axis + 2] - box[axis]))));
}

function drawSide(side, corner) {
  const image = byId(side).firstElementChild;
  if (shown[side] !== view[side]) {
    shown[side] = view[side];
    image.src = pictures[view[side]].source;
    image.alt = pictures[view[side]].name;
    thumbnails[view[side]].scrollIntoView({ block: "nearest", inline: "nearest" });
  }
  place(byId(side), corner);
  byId(`${side}-name`).selectedIndex = view[side];
  thumbnails.forEach((button, index) => button.classList.toggle(`is-${side}`, index === view[side]));
}

function draw() {
  const corner = paneSize().map((length, axis) => {
    const reach = Math.min(length / scale(), size[axis]) / 2;
    view.centre[axis] = clamp(view.centre[axis], reach, size[axis] - reach);
    return Math.round(length / 2 - view.centre[axis] * scale());
  });
  SIDES.forEach((side) => drawSide(side, corner));
  if (view.all) {
    drawGrid(corner);
  }
  stage.classList.toggle("all", view.all);
  byId("all").setAttribute("aria-pressed", view.all);
  view.wipe = clamp(view.wipe, 0, 1);
  stage.classList.toggle("beside", view.beside);
  stage.classList.toggle("magnified", scale() >= 3);
  byId("right").style.clipPath = view.beside ? "none" : `inset(0 0 0 ${100 * view.wipe}%)`;
  byId("wipe").style.left = `${100 * view.wipe}%`;
  byId("wipe").setAttribute("aria-valuenow", Math.round(100 * view.wipe));
  byId("beside").setAttribute("aria-pressed", view.beside);
  byId("zoom").textContent = `${Math.round(100 * scale())}%`;
}

// Keeps still the point that lies `offset` screen pixels from the middle of a pane.
function zoomBy(factor, offset = [0, 0]) {
  const before = scale();
  view.scale = clamp(before * factor, Math.min(fitScale(), 1), MOST_SCALE);
  view.centre = view.centre.map((place, axis) => place + offset[axis] * (1 / before - 1 / view.scale));
}

function panBy(...move) {
  view.centre = view.centre.map((place, axis) => place + move[axis] / scale());
}

function stepPicture(event, step) {
  const side = event.shiftKey ? "left" : "right";
  view[side] = (view[side] + step + pictures.length) % pictures.length;
}

const actions = {
  arrowleft: () => { view.wipe -= WIPE_STEP; },
  arrowright: () => { view.wipe += WIPE_STEP; },
  arrowup: (event) => stepPicture(event, -1),
  arrowdown: (event) => stepPicture(event, 1),
  "+": () => zoomBy(ZOOM_STEP),
  "=": () => zoomBy(ZOOM_STEP),
  "-": () => zoomBy(1 / ZOOM_STEP),
  0: () => { view.scale = null; },
  1: () => { view.scale = 1; },
  w: () => panBy(0, -PAN_STEP),
  a: () => panBy(-PAN_STEP, 0),
  s: () => panBy(0, PAN_STEP),
  d: () => panBy(PAN_STEP, 0),
  x: () => { [view.left, view.right] = [view.right, view.left]; },
  b: () => { view.beside = view.all || !view.beside; view.all = false; },
  g: () => { view.all = !view.all; },
};

function listen(target, type, change) {
  target.addEventListener(type, (event) => { change(event); draw(); }, { passive: false });
}

listen(document, "keydown", (event) => {
  const action = actions[event.key.toLowerCase()];
  if (action && !event.ctrlKey && !event.metaKey && !event.altKey && event.target.tagName !== "SELECT") {
    event.preventDefault();
    action(event);
  }
});

listen(stage, "wheel", (event) => {
  event.preventDefault();
  const box = stage.getBoundingClientRect();
  const [width, height] = paneSize();
  const offset = [((event.clientX - box.left) % width) - width / 2, ((event.clientY - box.top) % height) - height / 2];
  zoomBy(ZOOM_STEP ** clamp(-event.deltaY / (event.deltaMode ? 3 : 100), -1, 1), offset);
});

let drag = null;
listen(stage, "pointerdown", (event) => {
  drag = { x: event.clientX, y: event.clientY, wipes: event.target === byId("wipe") };
});
listen(window, "pointermove", (event) => {
  if (drag && drag.wipes) {
    view.wipe = (event.clientX - stage.getBoundingClientRect().left) / stage.clientWidth;
  } else if (drag) {
    panBy(drag.x - event.clientX, drag.y - event.clientY);
    drag = { x: event.clientX, y: event.clientY };
  }
});
for (const type of ["pointerup", "pointercancel"]) {
  listen(window, type, () => { drag = null; });
}

for (const side of SIDES) {
  const menu = byId(`${side}-name`);
  menu.append(...pictures.map((picture) => new Option(picture.name)));
  listen(menu, "change", () => { view[side] = menu.selectedIndex; });
}
thumbnails.forEach((button, index) => {
  button.title = `${pictures[index].name}\n${pictures[index].caption}`.trim();
  listen(button, "click", (event) => { view[event.shiftKey ? "left" : "right"] = index; view.all = false; });
});
listen(byId("swap"), "click", actions.x);
listen(byId("beside"), "click", actions.b);
listen(byId("all"), "click", actions.g);
layout.insets.forEach(({ box, color }, index) => {
  const button = element("button", { type: "button", className: "inset", textContent: `Inset ${index + 1}` });
  button.style.borderColor = color;
  byId("fit").before(button);
  listen(button, "click", () => zoomTo(box));
});
document.documentElement.classList.toggle("light", Boolean(layout.light));
listen(byId("fit"), "click", actions[0]);
window.addEventListener("resize", draw);
draw();
