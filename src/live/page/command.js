// What the page shows, as words for a scene file or a shell.
import { camera, distance } from "./camera.js";
import { news, wishes } from "./link.js";

const quoted = (word) => (/^[\w@%+=:,./-]+$/.test(word) ? word : `'${word.replace(/'/g, "'\\''")}'`);
const short = (number) => String(Number(number.toPrecision(5)));

// To a ten-thousandth of the distance between them, however far out they lie.
function points() {
  const digits = Math.min(Math.max(Math.ceil(4 - Math.log10(distance())), 0), 20);
  return [camera().eye, camera().target].map((point) => point.map((value) => Number(value.toFixed(digits))));
}

export function lookAt() {
  const mirror = camera().isMirrored && !news.scene.format.startsWith("pbrt") ? "Scale -1 1 1  " : "";
  return `${mirror}LookAt ${[...points(), camera().up.map(short)].map((point) => point.join(" ")).join("   ")}`;
}

// A stage goes by its label or its type where that is unique, and else by its number.
function settingWords() {
  const { stages, given } = news.style;
  const nameOf = (number) => {
    const name = stages[number - 1].label || stages[number - 1].type;
    return stages.filter(({ type, label }) => type === name || label === name).length === 1 ? name : number;
  };
  const own = Object.entries(wishes.settings).filter(([key]) => stages[parseInt(key, 10) - 1])
    .map(([key, value]) => `${key.replace(/^\d+/, nameOf)}=${value}`);
  return [...given || [], ...own].flatMap((setting) => ["--set", setting]);
}

export function renderCommand() {
  const { command: [input, ...options], defines, name } = news.scene;
  const moved = wishes.camera || {};
  const words = [
    "shoal", "render", input, ...options,
    ...defines.filter(({ value, own }) => value !== own).flatMap((define) => ["-D", `${define.name}=${define.value}`]),
    ...moved.eye ? ["--look-at", points().flat().join(",")] : [],
    ...["fov", "focus", "aperture"].filter((key) => key in moved).flatMap((key) => [`--${key}`, short(moved[key])]),
    ...wishes.exposure ? ["--exposure", short(wishes.exposure)] : [],
    ...wishes.style ? ["--style", wishes.style] : [],
    ...settingWords(),
    wishes.denoise ? "--denoise" : "--no-denoise",
    "-o", `${name.replace(/\.[^.]*$/, "")}.render.png`,
  ];
  return words.map(quoted).join(" ");
}
