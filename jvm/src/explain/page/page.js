"use strict";

/**
 * What `mod.rs` writes. A number that stands for a line is an index into `Run.lines`.
 * @typedef {"removed" | "rare" | "kept"} Verdict
 * @typedef {{source: string, path: string, number: ?number, method: string, is_library: boolean}} Line
 * @typedef {{text: string, trace: Line[], caller: ?Line, hint: ?string, bytes: number}} Reason
 * @typedef {{class: string, line: ?Line, library_line: ?Line, is_new: boolean, is_notable: boolean, verdict: Verdict,
 *   bytes: number, objects: number, reasons: Reason[]}} Site
 * @typedef {[text: string, role: string, trace: number[]]} Row
 * @typedef {{box: number[], frequency: number, rows: Row[]}} Block
 * @typedef {[isBack: boolean, probability: number, points: number[][]]} Edge
 * @typedef {{phase: string, blocks: Block[], edges: Edge[]}} Graph
 * @typedef {[depth: number, callee: string, line: number, refusal: ?string]} Call
 * @typedef {{title: string, line: number, is_library: boolean, finished_ms: number, time_ms: number, bailout: ?string,
 *   bytecodes: number, code_size: number, graphs: Graph[], code: string, calls: Call[]}} Compilation
 * @typedef {{method: string, line: number, reason: string, count: number}} Deoptimization
 * @typedef {{title: string, bytes: number, collections: number, sites: Site[], sources: Record<string, ?string>,
 *   compilations: Compilation[], deoptimizations: Deoptimization[], lines: Line[]}} Run
 */

/** @typedef {Node | string | false | null | undefined | Children} Content */
/** @typedef {{[index: number]: Content, length: number}} Children */

const VERDICTS = { removed: "removed", rare: "moved to a rare path", kept: "kept" };
/** A table starts with this many rows. */
const ROWS = 25;
/** A block that runs less often than this, for each entry to its graph, is drawn as cold. */
const COLD = 0.001;

/** @param {string} id */
const byId = id => /** @type {HTMLElement} */ (document.getElementById(id));

/** @type {Run} */
const run = JSON.parse(byId("run").textContent ?? "");
const files = Object.keys(run.sources).filter(path => run.sources[path] !== null);

/**
 * An element. Strings among its children become text, and an attribute that is a function listens for that event.
 * @param {string} tag @param {Record<string, string | number | boolean | (() => void)>} attributes
 * @param {Content[]} children
 */
function element(tag, attributes = {}, ...children) {
  const space = ["svg", "path", "marker"].includes(tag) ? "http://www.w3.org/2000/svg" : "http://www.w3.org/1999/xhtml";
  const made = /** @type {HTMLElement} */ (document.createElementNS(space, tag));
  for (const [name, value] of Object.entries(attributes)) {
    if (typeof value === "function") made.addEventListener(name, value);
    else made.setAttribute(name, String(value));
  }
  /** @param {Content} child */
  const add = child => {
    if (child instanceof Node || typeof child === "string") made.append(child);
    else if (child) Array.from(child).forEach(add);
  };
  add(children);
  return made;
}

/** @param {number} bytes */
function size(bytes) {
  const unit = Object.entries({ GB: 1e9, MB: 1e6, kB: 1e3 }).find(([, scale]) => bytes >= scale * 0.99995);
  return unit ? `${(bytes / unit[1]).toFixed(1)} ${unit[0]}` : `${bytes} B`;
}

/** @param {number} number */
const count = number => number.toLocaleString("en-US");
/** @param {number} number @param {string} noun */
const counted = (number, noun) => `${count(number)} ${noun}${number === 1 ? "" : "s"}`;
/** @param {Content[]} children */
const faint = (...children) => element("span", { class: "faint" }, children);
/** @param {string} path @param {number} number */
const anchor = (path, number) => `file${files.indexOf(path)}-${number}`;
/** @param {Verdict} verdict */
const badge = verdict => element("span", { class: `verdict ${verdict}` }, VERDICTS[verdict]);

/** @param {?Line} line */
function link(line) {
  if (!line) return faint("no line");
  if (!files.includes(line.path) || !line.number) return line.source;
  return element("a", { href: `#${anchor(line.path, line.number)}` }, line.source);
}

/**
 * Only the items that are `first` show at once.
 * @template T
 * @param {T[]} items @param {T[]} first @param {[heading: string, style: string, cell: (item: T) => Content][]} columns
 */
function table(items, first, columns) {
  if (!items.length) return element("p", { class: "faint" }, "None.");
  /** @param {T} item */
  const row = item => element("tr", {}, columns.map(([, style, cell]) => element("td", { class: style }, cell(item))));
  const body = element("tbody", {}, first.map(row));
  const headings = element("tr", {}, columns.map(([heading, style]) => element("th", { class: style }, heading)));
  const click = () => {
    body.replaceWith(element("tbody", {}, items.map(row)));
    more.remove();
  };
  const more = element("button", { click }, `Show all ${count(items.length)}`);
  const whole = element("table", {}, element("thead", {}, headings), body);
  return element("div", {}, whole, first.length < items.length && more);
}

/** @param {string} words @param {Line} line */
const place = (words, line) => element("div", { class: "trace" }, `${words} ${line.method} `, link(line));

/** A long way through the library is folded. @param {Line[]} lines */
function trace(lines) {
  const frames = lines.map((line, depth) => place(depth ? "inlined at" : "at", line));
  const end = [...lines, { is_library: false }].findIndex(line => !line.is_library);
  if (end < 4) return frames;
  const summary = element("summary", { class: "trace" }, `${end - 1} more in the library`);
  return [frames[0], element("details", {}, summary, frames.slice(1, end)), frames.slice(end)];
}

/** @param {Site} site */
function reasons(site) {
  const all = site.reasons.map(reason => [
    element("div", {}, site.reasons.length > 1 && faint(`${size(reason.bytes)} `), reason.text),
    trace(reason.trace),
    reason.caller && place("called from", reason.caller),
    reason.hint && element("div", { class: "hint" }, `Hint: ${reason.hint}`),
  ]);
  return [site.library_line?.path.endsWith(".java") && place("made in", site.library_line), all];
}

function showAllocations() {
  byId("allocations").append(table(run.sites, run.sites.filter(site => site.is_notable).slice(0, ROWS), [
    ["Bytes", "number", site => size(site.bytes)],
    ["Objects", "number", site => count(site.objects)],
    ["Line", "", site => link(site.line)],
    ["Class", "name", site => site.class.split(/(?<=[.$])/).map(part => [part, element("wbr")])],
    ["Verdict", "", site => badge(site.verdict)],
    ["Why", "", reasons],
  ]));
}

/** @param {Site} site */
function note(site) {
  const isBrief = site.verdict === "removed" && site.is_new;
  const rest = isBrief ? site.bytes > 0 && faint(" during warm-up") : reasons(site);
  return element("div", { class: "note" }, badge(site.verdict), ` ${site.class}, ${size(site.bytes)}`, rest);
}

/** @param {string} path */
function showSource(path) {
  const own = run.sites.filter(site => site.line?.path === path);
  const sitesAt = Map.groupBy(own.filter(site => site.is_notable), site => site.line?.number);
  const lines = (run.sources[path] ?? "").replace(/^\uFEFF/, "").split(/\r\n|\r|\n/).map((text, index) => {
    const sites = sitesAt.get(index + 1) ?? [];
    const worst = ["kept", "rare", "removed"].find(verdict => sites.some(site => site.verdict === verdict)) ?? "";
    const attributes = { class: `line ${worst}`, id: anchor(path, index + 1), "data-number": index + 1 };
    return [element("div", attributes, text), sites.map(note)];
  });
  const summary = element("summary", {}, path, faint(` ${size(own.reduce((sum, site) => sum + site.bytes, 0))}`));
  const largest = run.sites.find(site => site.line && files.includes(site.line.path))?.line?.path ?? files[0];
  return element("details", path === largest ? { open: "" } : {}, summary, element("div", { class: "file" }, lines));
}

function showSources() {
  const missing = Object.keys(run.sources).filter(path => !files.includes(path));
  const names = missing.slice(0, 5).join(", ") + (missing.length > 5 ? ` and ${missing.length - 5} more` : "");
  const notice = element("p", { class: "faint" }, `Not found: ${names}. --source-path names their folders.`);
  byId("source").append(element("div", {}, files.map(showSource), missing.length > 0 && notice));
}

/** @param {Edge} edge */
function drawEdge([isBack, probability, points]) {
  /** @param {number} index */
  const middle = index => [0, 1].map(axis => (points[index][axis] + points[index + 1][axis]) / 2);
  const bends = points.slice(1, -1).map((point, index) => `L${middle(index)}Q${point} ${middle(index + 1)}`);
  return element("path", {
    d: `M${points[0]}${bends.join("")}L${points.at(-1)}`,
    class: isBack ? "back" : "",
    "stroke-width": 0.7 + 1.3 * probability,
    "marker-end": "url(#arrow)",
  });
}

/**
 * Pointing at a row shows all of it and its source, and marks the rows that use it or that it uses.
 * @param {Graph} graph @param {HTMLElement} status
 */
function drawGraph(graph, status) {
  /** @type {{uses: string[], defines: string[], shown: HTMLElement}[]} */
  const rows = [];
  /** @param {string[]} some @param {string[]} others */
  const overlap = (some, others) => some.some(name => others.includes(name));
  /** @param {Row} row @param {Block} block */
  const drawRow = ([text, role, trace], block) => {
    const uses = [...text.match(/\bv\d+\b/g) ?? []];
    const defines = role === "begin" ? uses : uses.slice(0, /^v\d/.test(text) ? 1 : 0);
    const mouseenter = () => {
      rows.forEach(it => it.shown.classList.toggle("related", overlap(it.uses, defines) || overlap(it.defines, uses)));
      const lines = trace.map((line, depth) => [depth ? " inlined at " : " at ", link(run.lines[line])]);
      const frequency = `; runs ${Number(block.frequency.toPrecision(2))} times for each entry`;
      status.replaceChildren(text, faint(lines, frequency));
    };
    const shown = element("div", { class: `row ${role}`, mouseenter }, text);
    rows.push({ uses, defines, shown });
    return shown;
  };
  const blocks = graph.blocks.map(block => {
    const [left, top, width, height] = block.box;
    const style = `left:${left}px;top:${top}px;width:${width}px;height:${height}px`;
    const attributes = { class: block.frequency < COLD ? "block cold" : "block", style };
    return element("div", attributes, block.rows.map(row => drawRow(row, block)));
  });
  const corners = graph.blocks.map(({ box }) => [box[0] + box[2], box[1] + box[3]]);
  const points = corners.concat(graph.edges.flatMap(([, , points]) => points));
  const [width, height] = [0, 1].map(axis => points.reduce((most, point) => Math.max(most, point[axis]), 0) + 24);
  const tip = { refX: 8, refY: 4, markerWidth: 8, markerHeight: 8, markerUnits: "userSpaceOnUse", orient: "auto" };
  const arrow = element("marker", { id: "arrow", ...tip }, element("path", { d: "M0 0L8 4L0 8z" }));
  const edges = element("svg", { width, height }, arrow, graph.edges.map(drawEdge));
  return element("div", { class: "canvas", style: `width:${width}px;height:${height}px` }, edges, blocks);
}

/** @param {Call[]} calls */
function drawCalls(calls) {
  const lines = calls.map(([depth, callee, line, refusal]) => [
    "  ".repeat(depth), element("span", { class: refusal ? "call" : "" }, callee), " at ", link(run.lines[line]),
    refusal ? `: not inlined (${refusal})\n` : "\n",
  ]);
  return element("pre", {}, calls.length ? lines : "It has no calls.");
}

/** @param {?Element} part @param {HTMLElement} view */
function centre(part, view) {
  if (!part) return;
  const [inner, outer] = [part, view].map(it => it.getBoundingClientRect());
  view.scrollBy(inner.left + inner.width / 2 - outer.left - outer.width / 2, inner.top - outer.top - outer.height / 3);
}

/** Buttons that zoom, and that go from one virtual object or allocation to the next. @param {HTMLElement} view */
function graphControls(view) {
  const canvas = view.querySelector(".canvas");
  if (!(canvas instanceof HTMLElement)) return [];
  const steppers = [["virtual", "virtual node"], ["allocation", "allocation"]].map(([role, noun]) => {
    const rows = canvas.querySelectorAll(`.row.${role}`);
    let next = 0;
    const click = () => {
      const row = rows[next++ % rows.length];
      centre(row, view);
      row?.dispatchEvent(new Event("mouseenter"));
    };
    return element("button", { class: role, click, title: "Go to the next" }, counted(rows.length, noun));
  });
  const zooms = Object.entries({ "Zoom in": 1.5, "Zoom out": 1 / 1.5 }).map(([label, factor]) => {
    const click = () => {
      const [x, y] = [view.scrollLeft + view.clientWidth / 2, view.scrollTop + view.clientHeight / 2];
      canvas.style.zoom = String(Number(canvas.style.zoom || 1) * factor);
      view.scrollTo(x * factor - view.clientWidth / 2, y * factor - view.clientHeight / 2);
    };
    return element("button", { click }, label);
  });
  return [steppers, zooms];
}

/** Shows one view of a compilation: a phase, `code` or `inlining`. @param {number} index @param {string} wanted */
function showCompilation(index, wanted) {
  const compilation = run.compilations[index];
  const status = element("div", { class: "status" });
  const views = new Map(compilation.graphs.map(graph => [graph.phase, () => drawGraph(graph, status)]));
  views.set("code", () => element("pre", {}, compilation.code)).set("inlining", () => drawCalls(compilation.calls));
  const [name, draw] = [...views].find(([name]) => name === wanted) ?? [...views][0];

  /** @param {number | string} index @param {string} name */
  const go = (index, name) => { location.hash = `graph-${index}-${name}`; };
  const options = run.compilations.map((it, at) =>
    it.graphs.length > 0 && element("option", { value: at }, `${at + 1}. ${it.title}`));
  const select = /** @type {HTMLSelectElement} */ (element("select", { "aria-label": "Compilation" }, options));
  select.value = String(index);
  select.onchange = () => go(select.value, name);
  const tabs = [...views.keys()].map(view => {
    const attributes = { "aria-pressed": view === name, click: () => go(index, view) };
    return element("button", attributes, view === "code" ? "machine code" : view);
  });
  const view = element("div", { class: "view", tabindex: 0 }, draw());
  const controls = [[select, tabs], graphControls(view)].map(row => element("div", { class: "controls" }, row));
  byId("viewer").replaceChildren(...controls, view, status);
  centre(view.querySelector(".block"), view);
}

function showCompilations() {
  const all = [...run.compilations.entries()];
  const own = all.length > ROWS ? all.filter(([, it]) => !it.is_library || it.bailout) : all;
  byId("compilations").append(table(all, own.slice(0, 2 * ROWS), [
    ["", "number", ([index]) => `${index + 1}.`],
    ["At", "number", ([, it]) => `${it.finished_ms.toFixed(0)} ms`],
    ["Method", "name", ([index, it]) =>
      it.graphs.length ? element("a", { href: `#graph-${index}-escape` }, it.title) : it.title],
    ["Line", "", ([, it]) => link(run.lines[it.line])],
    ["Bytecode", "number", ([, it]) => !it.bailout && size(it.bytecodes)],
    ["Machine code", "number", ([, it]) => !it.bailout && size(it.code_size)],
    ["Took", "number", ([, it]) => `${it.time_ms.toFixed(1)} ms`],
    ["", "", ([, it]) => it.bailout ? `gave up: ${it.bailout}` : !it.graphs.length && faint("--dump would draw it")],
  ]));
}

function showDeoptimizations() {
  const all = run.deoptimizations.toSorted((a, b) => b.count - a.count);
  byId("deoptimizations").append(table(all, all.slice(0, ROWS), [
    ["Times", "number", it => count(it.count)],
    ["Compiled method", "name", it => it.method],
    ["Reason", "", it => it.reason.replaceAll("_", " ")],
    ["Where", "", it => [`${run.lines[it.line].method} `, link(run.lines[it.line])]],
  ]));
}

/** Follows the address: `#graph-INDEX-VIEW`, or a line of a file that may be folded. */
function navigate() {
  const [, index, view] = location.hash.match(/^#graph-(\d+)-(.*)$/) ?? [];
  const isGraph = run.compilations[Number(index)]?.graphs.length > 0;
  if (isGraph) showCompilation(Number(index), decodeURIComponent(view));
  const target = document.getElementById(isGraph ? "graphs" : location.hash.slice(1));
  target?.closest("details")?.setAttribute("open", "");
  target?.scrollIntoView();
}

function start() {
  document.title = byId("title").textContent = `${run.title} on exuvia`;
  const totals = [
    `${size(run.bytes)} allocated at ${counted(run.sites.length, "site")}`,
    counted(run.collections, "collection"),
    counted(run.compilations.length, "compilation"),
    counted(run.deoptimizations.reduce((sum, it) => sum + it.count, 0), "deoptimization"),
  ];
  byId("summary").append(`${totals.join(", ")}.`);
  showAllocations();
  showSources();
  showCompilations();
  showDeoptimizations();

  // The application's largest compilation has usually inlined the others.
  const drawn = run.compilations.filter(it => it.graphs.length);
  const [first] = drawn.sort((a, b) => Number(a.is_library) - Number(b.is_library) || b.bytecodes - a.bytecodes);
  byId("graphs").append(element("div", { id: "viewer" }, faint("Nothing was compiled.")));
  if (first) showCompilation(run.compilations.indexOf(first), "escape");
  addEventListener("hashchange", navigate);
  navigate();
}

start();
