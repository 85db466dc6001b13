// The picked surface and its programs. An edit lives in the renderer's memory, and reaches no file.
import { byId, copy, element, fill, hexColor, press, rounded, showPlace } from "./dom.js";
import { ask, coalesced, news, on, wish, wishes } from "./link.js";

const MOST_COMPLETIONS = 8;
const box = byId("program");
const state = { surface: null, program: null, answer: {}, root: null, probed: null, completions: [], drafts: {} };

const ownText = ({ text }) => text.replace(/\r\n?/g, "\n");
const words = () => [...state.answer.names || [], ...news.scene.words];
const describe = ([word, effect, doc]) => `${word}   ${effect}   ${doc}`;

function paint() {
  const known = new Set(news.scene.words.map(([word]) => word));
  const kindOf = (word) => (word[0] === "#" ? "comment" : /^(=.|[:;]$)/.test(word) ? "naming"
    : /^(-?\.?\d|\$\{)/.test(word) ? "number" : known.has(word) ? "known" : "");
  byId("colours").replaceChildren(...(box.value.match(/#.*|\S+|\s+/g) || []).map((word) => element("span", { className: kindOf(word) }, word)), "\n");
  byId("colours").scrollTo(box.scrollLeft, box.scrollTop);
}

function wordAtCursor() {
  const [before] = box.value.slice(0, box.selectionStart).match(/\S*$/);
  const [after] = box.value.slice(box.selectionStart).match(/^\S*/);
  return { before, whole: before + after };
}

function complete(word) {
  box.focus();
  box.setSelectionRange(box.selectionStart - wordAtCursor().before.length, box.selectionStart);
  document.execCommand("insertText", false, `${word} `); // unlike setting the value, this can be undone
}

function offerCompletions(isTyping) {
  const { before, whole } = wordAtCursor();
  const matches = new Map(words().filter(([word]) => word.startsWith(before)).map((entry) => [entry[0], entry]));
  state.completions = isTyping && before && before === whole ? [...matches.values()].sort((a, b) => a[0].length - b[0].length) : [];
  byId("completions").replaceChildren(...state.completions.slice(0, MOST_COMPLETIONS).map((entry, index) => press(
    element("button", { title: describe(entry), onclick: () => complete(entry[0]) }, entry[0]), index === 0)));
}

function drawHint() {
  const [message] = state.answer.messages || [];
  const entry = state.completions[0] || words().find(([word]) => word === wordAtCursor().whole);
  const isBad = Boolean(message) && state.completions.length === 0;
  byId("hint").classList.toggle("bad", isBad);
  byId("hint").textContent = isBad ? message.text : entry ? `${describe(entry)}${state.completions[0] ? "   (Tab)" : ""}` : "";
}

// A path leads from a place on the stack down the operands, and so survives a change to the program.
function nodeAt([place, ...steps]) {
  const { stack = [], nodes } = state.answer;
  return steps.reduce((node, step) => nodes[node] && nodes[node].operands[step], stack[place]);
}

function probe(path) {
  const node = path && nodeAt(path);
  const wanted = node && state.answer.nodes[node] ? { world: state.answer.world, node, ray: state.surface.ray } : null;
  state.probed = wanted && path;
  byId("probing").hidden = !wanted;
  byId("probing").firstChild.textContent = wanted ? `Showing the value of “${state.answer.nodes[node].word}”` : "";
  if (JSON.stringify(wanted) !== JSON.stringify(wishes.probe || null)) {
    wish({ probe: wanted });
  }
}

function nodeButton(path, onclick, isPressed) {
  const { word, value = [0] } = state.answer.nodes[nodeAt(path)];
  const swatch = element("i", {});
  const text = value.map((number) => rounded(number, 2)).join(" ");
  swatch.style.background = hexColor(value);
  return press(element("button", { className: "node", title: value.join(" "), onclick }, swatch, word,
    element("span", {}, /^-?\d/.test(word) ? "" : text)), isPressed);
}

function branch(path, seen) {
  const node = nodeAt(path);
  if (!state.answer.nodes[node]) {
    return ["…"];
  }
  const isProbed = String(path) === String(state.probed);
  const operands = seen.has(node) ? [] : state.answer.nodes[node].operands;
  seen.add(node);
  return [nodeButton(path, () => { probe(isProbed ? null : path); drawValues(); }, isProbed),
    element("div", { className: "branch" }, ...operands.flatMap((_, step) => branch([...path, step], seen)))];
}

function drawValues() {
  const { stack = [], wasReached } = state.answer;
  const root = state.root !== null && state.root < stack.length ? state.root : stack.length - 1;
  const places = stack.map((_, place) => nodeButton([place], () => { state.root = place; drawValues(); }, place === root));
  byId("stack").replaceChildren(...places.length ? places.reverse() : [wasReached ? "Empty" : "This surface's programs do not get here"]);
  byId("tree").replaceChildren(...root >= 0 ? branch([root], new Set()) : []);
}

// The words that it defines and the surface's other programs use.
function definitionsOf(program, text) {
  const used = new Set(state.surface.programs.filter((other) => other !== program).flatMap((other) => other.text.split(/\s+/)));
  const code = text.replace(/(^|\s)#.*/g, (comment) => " ".repeat(comment.length));
  return [...code.matchAll(/(?:^|\s):\s+(\S+)[^]*?(?=\s+;)/g)].filter(([, name]) => used.has(name))
    .map((match) => ({ name: match[1], end: match.index + match[0].length }));
}

function drawPrograms() {
  const labelOf = (program) => definitionsOf(program, program.text).map(({ name }) => `: ${name}`).join(" ") || program.label;
  const { programs } = state.surface;
  fill("programs", programs, () => programs.map((program, index) => element("button", {
    title: program.place, onclick: () => open(state.surface.programs[index]),
  }, labelOf(program))));
  programs.forEach((program, index) => press(byId("programs").children[index], program === state.program)
    .classList.toggle("edited", program.id in wishes.edits));
  byId("edit-actions").hidden = !state.program || box.value === ownText(state.program);
}

// Only a sound program goes to the renderer, so the picture stays while one is half typed.
function apply(program, text) {
  const edits = { ...wishes.edits, [program.id]: text };
  if (text === ownText(program)) {
    delete edits[program.id];
  }
  if (edits[program.id] !== wishes.edits[program.id]) {
    wish({ edits });
  }
}

const inspect = coalesced(async () => {
  const { program, surface } = state;
  const text = box.value;
  const cursor = new TextEncoder().encode(text.slice(0, box.selectionStart)).length;
  const answer = program && await ask("inspect", { ray: surface.ray, id: program.id, text, cursor });
  if (answer && program === state.program) {
    Object.assign(state, { answer });
    if (answer.isSound) {
      apply(program, text);
    }
    probe(state.probed);
    drawValues();
    drawHint();
    drawPrograms();
  }
});

function open(program) {
  const isAnother = !program || !state.program || program.id !== state.program.id;
  state.program = program;
  byId("editor").hidden = byId("values").hidden = !program;
  if (program && isAnother) {
    box.value = state.drafts[program.id] || wishes.edits[program.id] || ownText(program);
    const [{ end } = { end: box.value.trimEnd().length }] = definitionsOf(program, box.value);
    box.setSelectionRange(end, end);
    box.scrollTo(0, box.scrollHeight * end / box.value.length - box.clientHeight + 40);
    state.root = null;
    paint();
  }
  showPlace("program-place", program ? program.place : "");
  drawPrograms();
  inspect();
}

function show(surface) {
  const { program } = state;
  state.surface = surface.ray ? surface : null;
  byId("drawer").hidden = !state.surface;
  byId("pin").hidden = byId("pin").hidden || !state.surface;
  if (!state.surface) {
    state.program = null;
    probe(null);
    return;
  }
  byId("surface-name").textContent = surface.name || "Unnamed shape";
  byId("material").textContent = `Material: ${surface.material}${surface.programs.length ? "" : ", with no program"}`;
  showPlace("shape-place", surface.shapePlace);
  showPlace("material-place", surface.materialPlace);
  const same = (key) => program && surface.programs.find((other) => other[key] === program[key]);
  open(same("id") || same("label") || surface.programs[0]);
}

on("picked", (surface) => {
  probe(null);
  show(surface);
});
on("scene", async () => {
  if (state.surface) {
    show(await ask("pick", { ray: state.surface.ray }));
  } else if (wishes.probe) {
    probe(null);
  }
});

box.oninput = () => {
  state.drafts[state.program.id] = box.value;
  paint();
  offerCompletions(true);
  inspect();
};
box.onscroll = () => byId("colours").scrollTo(box.scrollLeft, box.scrollTop);
box.onclick = box.onkeyup = ({ key }) => {
  if (!key || /^(Arrow|Home|End|Page|Escape)/.test(key)) {
    offerCompletions(false);
    inspect();
  }
};
box.onkeydown = (event) => {
  if (event.key === "Tab" && state.completions.length) {
    event.preventDefault();
    complete(state.completions[0][0]);
  }
};
byId("close").onclick = () => show({});
byId("copy-program").onclick = () => copy(box.value);
byId("revert").onclick = () => {
  box.value = ownText(state.program);
  box.oninput();
};
byId("probing").lastChild.onclick = () => {
  probe(null);
  drawValues();
};
