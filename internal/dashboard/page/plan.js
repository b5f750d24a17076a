// An item's plan, and the trace from its requirements to their proof.

import { h, keyed } from "./dom.js";
import { cautions, commandsPanel, deltaPanel } from "./gate.js";
import { TaskGraph } from "./graph.js";
import { inline, markdown } from "./markdown.js";
import { childOf, childrenOf, empty, itemLink, panel, table } from "./parts.js";

/** @import { Content } from "./dom.js" */
/** @import { Check, Child, Item } from "./types.js" */

/** A graph of more children than this takes the page's whole width. */
const FEW = 10;

/** @param {Item} item @param {HTMLElement} decision @returns {Content} */
export function planTab(item, decision) {
  const { gate } = item, many = item.children.length > FEW;
  const cards = h("ol", "children", item.children.map((child) => childCard(item, child)));
  const graph = graphPanel(item, (key) => keyed(cards, `card ${key}`)?.focus());
  const commands = gate && commandsPanel(gate);
  const answered = (item.questions ?? []).filter((question) => question.answer);
  const design = panel(item.type === "epic" ? "Architecture" : "Design", item.design ? markdown(item.design) : empty("Not written yet.", "It follows the requirements."));
  return [
    h("div", "columns",
      h("div", "", gate?.delta && deltaPanel(gate.delta), gate && cautions(gate), decision,
        panel(item.acceptance ? "What is wanted" : "Request", markdown(item.description),
          item.acceptance && [h("h3", "", "Acceptance"), markdown(item.acceptance)],
          answered.length > 0 && [h("h3", "", "Questions"), h("dl", "", answered.map(({ text, answer }) => [h("dt", "", text), h("dd", "", answer)]))]),
        !many && design),
      h("div", "", many ? design : [graph, commands])),
    many && [graph, commands],
    item.children.length > 0 && panel(`${childrenOf(item)}, in the order of work`, cards),
  ];
}

/** @param {Item} item @param {(key: string) => void} choose */
function graphPanel(item, choose) {
  const live = item.children.filter((child) => !child.drop), title = `${childOf(item)} graph`;
  if (live.length === 0) return panel(title, empty(`No ${childrenOf(item)} yet.`, "They follow the design."));
  const critical = item.critical && item.critical.length > 1 ? item.critical : [];
  const current = live.find((child) => child.key === item.task || child.id === item.story)?.key;
  return panel(title,
    critical.length > 0 && h("p", "legend", `Critical path: ${critical.length} of ${live.length}`),
    new TaskGraph(live, critical, current, choose));
}

/** @param {Check} check */
const checkLine = ({ run, dir, timeout }) => [h("code", "", run), dir && ` in ${dir}`, timeout && ` up to ${timeout}`];

/** @param {Item} item @param {Child} child */
function childCard(item, child) {
  /** @param {string} label @param {Content} content */
  const fact = (label, ...content) => [h("dt", "", label), h("dd", "", ...content)];
  return h("li", { class: child.drop && "dropped", tabindex: -1, "data-key": `card ${child.key}` },
    h("div", "",
      h("h3", "", h("span", "key", child.key), item.type === "epic" ? h("a", { href: itemLink(child.id) }, child.title) : h("bdi", "", child.title),
        h("span", `pill ${child.standing === "finished" ? "good" : ""}`, child.standing)),
      markdown(child.body ?? "")),
    h("dl", "facts",
      child.drop && fact("Dropped", child.drop),
      child.covers && fact("Covers", inline(child.covers.join(", "))),
      child.after && fact("After", inline(child.after.join(", "))),
      child.check && fact("Check", checkLine(child.check)),
      child.unproven && fact("May close unproven", h("mark", "", child.unproven)),
      child.manual && fact(child.check ? "Manual check" : "Manual check only", h("mark", "", child.manual))));
}

/** @param {Item} item @returns {Content} */
export function proofTab(item) {
  if (!item.trace) return [empty("Nothing to trace yet.", `Once there are ${childrenOf(item)}, each requirement is followed here to its check and its proof.`)];
  const rows = [...Map.groupBy(item.trace, (row) => row.requirement)].flatMap(([requirement, group]) => group.map((row, i) => h("tr", "",
    i === 0 && h("th", { scope: "rowgroup", rowspan: group.length }, h("span", "key", requirement || "None")),
    h("td", "", h("span", "key", row.key), " ", row.title),
    h("td", "", row.check ? h("code", "", row.check) : row.manual && h("mark", "", `manual: ${row.manual}`)),
    h("td", row.proven ? "proven" : "unproven", row.result))));
  return [
    panel("From requirement to proof", table(["Requirement", childOf(item), "Check", "Result"], rows),
      item.type === "story" && h("p", "hint",
        "A Task is proven when its check passes with the change, fails without it, and notices a fault planted in it.")),
    item.unnoticed && panel("Faults that no test noticed", table(["Where", "The line", "The fault"],
      item.unnoticed.map(({ path, line, before, after }) => h("tr", "", h("td", "", `${path}:${line}`),
        h("td", "", h("code", "", before)), h("td", "", after ? h("code", "", after) : "removed"))))),
    item.checks.length > 0 && panel("Checks at the end", table(["Check", "Result"], item.checks.map((check) =>
      h("tr", "", h("td", "", checkLine(check)), h("td", check.result === "passed" ? "proven" : "unproven", check.result))))),
    item.skips && panel("The project's checks that this plan skips", table(["Check", "Reason"],
      item.skips.map(({ check, reason }) => h("tr", "", h("td", "", h("code", "", check)), h("td", "unproven", reason))))),
    item.evidence && panel("The verifier's evidence",
      h("dl", "facts", item.evidence.map(({ id, text }) => [h("dt", "", h("span", "key", id)), h("dd", "", inline(text))]))),
  ];
}
