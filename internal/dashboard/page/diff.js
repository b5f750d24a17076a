// Differences: of a Story's files, and of a plan's text.

import { Refusal } from "./api.js";
import { h } from "./dom.js";
import { bullets, button, count, empty, failure, notice } from "./parts.js";

/** @import { Content } from "./dom.js" */
/** @import { Diff, FileDiff, Item } from "./types.js" */

/** Files are shown open until this many lines are. */
const OPEN_LINES = 1500;

/** Lines in the form of a unified diff, numbered from any hunk's header. @param {string} text */
export function diffLines(text) {
  let number = 0;
  return h("div", "lines", text.replace(/\n$/, "").split("\n").map((line) => {
    const hunk = line.match(/^@@ -[\d,]+ \+(\d+)/);
    if (hunk) number = Number(hunk[1]);
    const kind = hunk ? "hunk" : line[0] === "+" ? "added" : line[0] === "-" ? "removed" : "";
    return h("div", { class: kind, "data-line": number > 0 && /^[+ ]/.test(line) && number++ }, line);
  }));
}

/** @param {{added: number, removed: number}} size */
const sizeOf = ({ added, removed }) => h("span", "size", h("ins", "", `+${added}`), h("del", "", `−${removed}`));

/** @param {FileDiff} file @param {boolean} open */
function filePanel(file, open) {
  const start = file.patch.search(/^@@ /m), head = start < 0 ? file.patch : file.patch.slice(0, start);
  const notes = head.split("\n").filter((line) => /^(old mode|new mode|rename from|Binary files)/.test(line));
  const text = () => (start >= 0 ? diffLines(file.patch.slice(start))
    : !file.patch && h("p", "hint", "Its text is too long for this page, or is not in this clone."));
  const details = h("details", { class: "file", open, "data-key": file.path },
    h("summary", { "data-key": `summary ${file.path}` }, h("code", "", file.path),
      [file.created && "new", file.deleted && "deleted", file.test && "test"].map((tag) => tag && h("span", "pill", tag)), sizeOf(file)),
    notes.map((note) => h("p", "hint", note)), open && text());
  if (!open) details.addEventListener("toggle", () => details.append(text() || ""), { once: true });
  return details;
}

/** @param {Diff | Error} diff @param {Item} item @param {() => void} reread @returns {Content} */
export function diffTab(diff, item, reread) {
  if (diff instanceof Refusal && diff.code === "wrong_step") {
    return [item.state === "done" ? empty("There is no diff.", "This Story ended without being verified.") : empty("No diff yet.", "Work begins once the plan is approved.")];
  }
  if (diff instanceof Error) return [failure(diff)];
  const files = diff.files ?? [], total = { added: 0, removed: 0 };
  const panels = files.map((file) => {
    total.added += file.added;
    total.removed += file.removed;
    return filePanel(file, total.added + total.removed <= OPEN_LINES);
  });
  return [
    h("div", "heading", h("h2", "", `${count(files.length, "file")} changed `, sizeOf(total)), item.state !== "done" && button("Read the files again", reread)),
    diff.alarms && notice("warn", "Look at this first", bullets(diff.alarms)),
    diff.concerns && notice("warn", "Tests were weakened", bullets(diff.concerns)),
    diff.left_out && notice("warn", "Left out of the commit", bullets(diff.left_out)),
    files.length > 0 ? panels : empty("No file has changed.", "This page follows each step. In between, read the files again."),
  ];
}
