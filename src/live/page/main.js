// Starts the page, and shows the renderer's messages.
import "./editor.js";
import "./panels.js";
import "./viewport.js";
import { lookAt, renderCommand } from "./command.js";
import { byId, copy } from "./dom.js";
import { follow, news, on } from "./link.js";

function showErrors(text) {
  Object.assign(byId("errors"), { textContent: text, hidden: !text });
}

on("scene", ({ name }) => {
  byId("name").textContent = name;
  document.title = `${name} · Shoal`;
});
on("messages", (messages) => {
  const textOf = (areErrors) => messages.filter(({ isError }) => isError === areErrors).map(({ text }) => text).join("\n");
  showErrors(textOf(true));
  byId("warnings").textContent = textOf(false);
  byId("warnings-section").hidden = !textOf(false);
});
on("lost", () => showErrors("Shoal has stopped. Run `shoal view` again, and open the address that it prints."));

byId("copy-look").onclick = () => copy(lookAt());
byId("copy-command").onclick = () => copy(renderCommand(),
  news.scene.edited.length ? "  (Your shader edits are not in it: copy them into the file.)" : "");
follow();
