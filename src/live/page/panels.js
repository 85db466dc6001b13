// The controls beside the picture. Those of a style are made from its stages' parameter tables.
import { camera, distance, setCamera } from "./camera.js";
import { byId, download, drawnAs, element, fill, hexColor, rounded } from "./dom.js";
import { news, on, wish, wishes } from "./link.js";

function textBox(value, change) {
  return element("input", { type: "text", value, spellcheck: false, onchange: ({ target }) => change(target.value) });
}

// The box takes any number; the slider covers the likely ones.
function slider(value, low, high, change, isWhole = false) {
  const step = isWhole ? 1 : 10 ** Math.floor(Math.log10((high - low) / 100));
  const range = element("input", { type: "range", min: low, max: high, step });
  const box = textBox(value, (text) => { range.value = text; change(text); });
  range.value = value || 0;
  range.oninput = () => { box.value = range.value; change(range.value); };
  return [range, box];
}

function menu(choices, value, change) {
  const select = element("select", { onchange: () => change(select.value) }, ...choices.map(([name, text]) => new Option(text, name)));
  select.value = value;
  return select;
}

function row(name, doc, ...controls) {
  controls.forEach((control) => control.setAttribute("aria-label", name));
  return element("div", { className: "row", title: doc }, element("span", {}, name), ...controls);
}

// A change to one member of the wishes' `table`. Its name then undoes it.
function adjustable(table, key, name, doc, makeControls) {
  const changed = row(name, doc, ...makeControls((value) => {
    changed.classList.add("changed");
    wish({ [table]: { ...wishes[table], [key]: String(value) } });
  }));
  changed.classList.toggle("changed", key in wishes[table]);
  changed.firstChild.onclick = () => {
    const rest = { ...wishes[table] };
    delete rest[key];
    drawnAs.clear();
    wish({ [table]: rest });
  };
  return changed;
}

function drawPictureControls() {
  const { layers, size } = news.scene;
  const sizes = [1, 2, 4, 8].map((shrink) => [shrink, size.map((side) => Math.max(Math.round(side / shrink), 1)).join(" × ")]);
  const shrink = wishes.shrink || (news.picture && Math.round(size[0] / news.picture.size[0]));
  fill("picture-controls", [layers, size, shrink], () => [
    row("Exposure", "In stops", ...slider(wishes.exposure, -4, 4, (text) => wish({ exposure: Number(text) || 0 }))),
    row("Layer", "", menu(layers.map((name) => [name, name]), wishes.layer, (layer) => wish({ layer }))),
    row("Size", "", menu(sizes, shrink, (value) => wish({ shrink: Number(value) }))),
    row("Denoise", "", element("input", { type: "checkbox", checked: wishes.denoise, onchange: ({ target }) => wish({ denoise: target.checked }) })),
  ]);
}

function drawCameraControls() {
  const lens = [["fov", "Field of view", 5, 140], ["aperture", "Aperture", 0, distance() / 10], ["focus", "Focus", 0, 4 * distance()]];
  const values = lens.map(([key]) => camera()[key]);
  if (!byId("camera-controls").contains(document.activeElement)) {
    fill("camera-controls", values, () => lens.filter((_, i) => values[i] !== null).map(([key, name, low, high]) => row(
      name, "", ...slider(rounded(camera()[key]), low, high, (text) => {
        const isUnfocused = key === "aperture" && camera().focus > 1000 * distance();
        setCamera({ [key]: Number(text) || 0, ...isUnfocused ? { focus: distance() } : {} });
      }))));
  }
}

function defineRow({ name, value, own }) {
  const usual = Number(own || value);
  return adjustable("defines", name, name, own ? `The file has ${own}` : "", (change) => {
    const reach = Math.abs(usual) * 2 || 1;
    return value.trim() && Number.isFinite(usual)
      ? slider(value, usual > 0 ? 0 : -reach, reach, change, Number.isInteger(usual) && Math.abs(usual) >= 8) : [textBox(value, change)];
  });
}

function drawDefines() {
  const { defines } = news.scene;
  byId("defines-section").hidden = defines.length === 0;
  fill("defines", defines.map(({ name, own }) => [name, own]), () => defines.map(defineRow));
}

function parameterControls({ kind, choices, min, max, value: own }, value, change) {
  const numbers = value.split(" ").map(Number);
  if (kind === "bool") {
    return [element("input", { type: "checkbox", checked: /^(1|true)$/.test(value), onchange: ({ target }) => change(target.checked) })];
  }
  if (kind === "color") {
    return [element("input", { type: "color", value: value[0] === "#" ? value : hexColor(numbers), oninput: ({ target }) => change(target.value) })];
  }
  if (kind === "text") {
    return [choices ? menu(choices.split(" ").map((name) => [name, name]), value, change) : textBox(value, change)];
  }
  const reach = 4 * Math.abs(Number(own)) || 4;
  const high = max === null || max > 3 * reach ? reach : max;
  return slider(value, min === null || min < -3 * reach ? -reach : min, Math.max(high, (min || 0) + 1e-3), change, kind === "integer");
}

function stagePanel({ type, label, doc, parameters }, index) {
  const rows = (areGiven) => parameters.filter(({ isGiven }) => isGiven === areGiven).map((parameter) => {
    const key = `${index + 1}.${parameter.name}`;
    const value = key in wishes.settings ? wishes.settings[key] : parameter.value;
    return adjustable("settings", key, parameter.name, parameter.doc, (change) => parameterControls(parameter, value, change));
  });
  return element("details", { open: true }, element("summary", { title: doc }, label ? `${label} (${type})` : type), ...rows(true),
    element("details", {}, element("summary", {}, "More"), ...rows(false)));
}

function drawStyle({ name, choices, sceneHasOne, stages, text }) {
  const own = sceneHasOne ? [["", "the scene's own"], ["none", "photoreal"]] : [[name === "none" ? name : "", "photoreal"]];
  fill("style-choice", [name, choices, sceneHasOne], () => [
    row("Compare with", "", menu([...own, ...choices.map((choice) => [choice, choice])], name, (style) => wish({ style, settings: {} })))]);
  fill("stages", [name, stages], () => stages.map(stagePanel));
  byId("save-style").hidden = !text;
}

on("scene", () => {
  drawPictureControls();
  drawCameraControls();
  drawDefines();
});
on("picture", drawPictureControls);
on("wished", drawCameraControls);
on("style", drawStyle);
byId("save-style").onclick = () => download(`${(news.style.name || "scene").replace(/.*\/|\.style$/g, "")}.style`,
  `data:application/octet-stream,${encodeURIComponent(news.style.text)}`);
