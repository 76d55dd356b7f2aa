"use strict";

const run = JSON.parse(document.getElementById("run").textContent);
const VERDICTS = { removed: "removed", rare: "moved to a rare path", kept: "kept" };
/** A table starts with this many rows. */
const ROWS = 25;
/** A block that runs less often than this, for each entry to its graph, is drawn as cold. */
const COLD = 0.001;

const files = Object.keys(run.sources).filter(path => run.sources[path] !== null);
const byId = id => document.getElementById(id);

/** An element. Strings among its children become text. */
function element(tag, attributes = {}, ...children) {
  const isDrawn = ["svg", "path", "marker"].includes(tag);
  const made = isDrawn ? document.createElementNS("http://www.w3.org/2000/svg", tag) : document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) {
    if (name.startsWith("on")) made[name] = value;
    else made.setAttribute(name, value);
  }
  children.flat(Infinity).filter(child => child).forEach(child => made.append(child));
  return made;
}

function size(bytes) {
  const unit = [[1e9, "GB"], [1e6, "MB"], [1e3, "kB"]].find(([scale]) => bytes >= scale * 0.99995);
  return unit ? `${(bytes / unit[0]).toFixed(1)} ${unit[1]}` : `${bytes} B`;
}

const count = number => number.toLocaleString("en-US");
const counted = (number, noun) => `${count(number)} ${noun}${number === 1 ? "" : "s"}`;
const faint = (...children) => element("span", { class: "faint" }, children);
const anchor = (path, number) => `file${files.indexOf(path)}-${number}`;
const badge = verdict => element("span", { class: `verdict ${verdict}` }, VERDICTS[verdict]);

function link(line) {
  if (!line) return faint("no line");
  if (!files.includes(line.path) || !line.number) return line.source;
  return element("a", { href: `#${anchor(line.path, line.number)}` }, line.source);
}

/** Columns are a heading, a class and a function of an item. Only the items that are `first` show at once. */
function table(columns, items, first = items.slice(0, ROWS)) {
  if (!items.length) return element("p", { class: "faint" }, "None.");
  const row = item => element("tr", {}, columns.map(([, style, cell]) => element("td", { class: style }, cell(item))));
  const body = element("tbody", {}, first.map(row));
  const headings = element("tr", {}, columns.map(([heading, style]) => element("th", { class: style }, heading)));
  const showAll = event => {
    body.replaceWith(element("tbody", {}, items.map(row)));
    event.target.remove();
  };
  const more = first.length < items.length && element("button", { onclick: showAll }, `Show all ${count(items.length)}`);
  return element("div", {}, element("table", {}, element("thead", {}, headings), body), more);
}

function reasons(site) {
  const frame = (line, depth) => element("div", { class: "trace" }, depth ? "inlined at " : "at ", `${line.method} `, link(line));
  const trace = lines => {
    // A long way through the library is folded.
    const own = lines.findIndex(line => !line.is_library);
    const [frames, end] = [lines.map(frame), own < 0 ? lines.length : own];
    if (end < 4) return frames;
    const folded = element("details", {}, element("summary", { class: "trace" }, `${end - 1} more in the library`), frames.slice(1, end));
    return [frames[0], folded, frames.slice(end)];
  };
  return [
    site.library_line && element("div", { class: "faint" }, `made in ${site.library_line.method} ${site.library_line.source}`),
    site.reasons.map(reason => element("div", {},
      element("div", {}, site.reasons.length > 1 && faint(`${size(reason.bytes)} `), reason.text),
      trace(reason.trace),
      reason.caller && element("div", { class: "trace" }, `called from ${reason.caller.method} `, link(reason.caller)),
      reason.hint && element("div", { class: "hint" }, `Hint: ${reason.hint}`))),
  ];
}

function showAllocations() {
  const columns = [
    ["Bytes", "number", site => size(site.bytes)],
    ["Objects", "number", site => count(site.objects)],
    ["Line", "", site => link(site.line)],
    ["Class", "name", site => site.class.split(/(?<=[.$])/).map(part => [part, element("wbr")])],
    ["Verdict", "", site => badge(site.verdict)],
    ["Why", "", reasons],
  ];
  byId("allocations").append(table(columns, run.sites, run.sites.filter(site => site.is_notable).slice(0, ROWS)));
}

function showSource(path) {
  const own = run.sites.filter(site => site.is_notable && site.line?.path === path);
  const sitesAt = Map.groupBy(own, site => site.line.number);
  const note = site => element("div", { class: "note" },
    badge(site.verdict), ` ${site.class}, ${size(site.bytes)}`,
    site.verdict === "removed" && site.is_new ? site.bytes > 0 && faint(" during warm-up") : reasons(site));
  const lines = run.sources[path].replace(/^\uFEFF/, "").split(/\r\n|\r|\n/).map((text, index) => {
    const sites = sitesAt.get(index + 1) ?? [];
    const worst = ["kept", "rare", "removed"].find(verdict => sites.some(site => site.verdict === verdict)) ?? "";
    const attributes = { class: `line ${worst}`, id: anchor(path, index + 1), "data-number": index + 1 };
    return [element("div", attributes, text), sites.map(note)];
  });
  const summary = element("summary", {}, path, faint(` ${size(own.reduce((sum, site) => sum + site.bytes, 0))}`));
  const details = element("details", {}, summary, element("div", { class: "file" }, lines));
  details.open = files.length === 1 || path === run.sites.find(site => files.includes(site.line?.path))?.line.path;
  return details;
}

function showSources() {
  const missing = Object.keys(run.sources).filter(path => !files.includes(path));
  const names = missing.slice(0, 5).join(", ") + (missing.length > 5 ? ` and ${missing.length - 5} more` : "");
  const notice = missing.length && element("p", { class: "faint" }, `Not found: ${names}. --source-path names their folders.`);
  byId("source").append(element("div", {}, files.map(showSource), notice));
}

function drawEdge([isBack, probability, points]) {
  const middle = (a, b) => `${(a[0] + b[0]) / 2} ${(a[1] + b[1]) / 2}`;
  const bends = points.slice(1, -1).map((point, index) => `L${middle(points[index], point)}Q${point} ${middle(point, points[index + 2])}`);
  return element("path", {
    d: `M${points[0]}${bends.join("")}L${points.at(-1)}`,
    class: isBack ? "back" : "",
    "stroke-width": 0.7 + 1.3 * probability,
    "marker-end": "url(#arrow)",
  });
}

/** Pointing at a row shows all of it and its source, and marks the rows that use it or that it uses. */
function drawGraph(graph, status) {
  const names = text => text.match(/\bv\d+\b/g) ?? [];
  const defined = (text, role) => role === "begin" ? names(text) : /^v\d+\b/.test(text) ? names(text).slice(0, 1) : [];
  const rows = [];
  const drawRow = block => ([text, role, trace]) => {
    const row = { uses: names(text), defines: defined(text, role) };
    const point = () => {
      const shares = (a, b) => a.some(name => b.includes(name));
      rows.forEach(other => other.element.classList.toggle("related", shares(other.uses, row.defines) || shares(other.defines, row.uses)));
      const lines = trace.map(index => run.lines[index]).map((line, depth) => [depth ? " inlined at " : " at ", link(line)]);
      status.replaceChildren(element("span", {}, text, faint(lines, `; runs ${Number(block.frequency.toPrecision(2))} times for each entry`)));
    };
    row.element = element("div", { class: `row ${role}`, onmouseenter: point }, text);
    rows.push(row);
    return row.element;
  };
  const blocks = graph.blocks.map(block => {
    const [left, top, width, height] = block.box;
    const style = `left:${left}px;top:${top}px;width:${width}px;height:${height}px`;
    return element("div", { class: block.frequency < COLD ? "block cold" : "block", style }, block.rows.map(drawRow(block)));
  });
  const corners = [graph.blocks.map(({ box }) => [box[0] + box[2], box[1] + box[3]]), graph.edges.flatMap(edge => edge[2])].flat();
  const [width, height] = [0, 1].map(axis => corners.reduce((most, corner) => Math.max(most, corner[axis]), 0) + 24);
  const arrow = element("marker", { id: "arrow", refX: 8, refY: 4, markerWidth: 8, markerHeight: 8, markerUnits: "userSpaceOnUse", orient: "auto" },
    element("path", { d: "M0 0L8 4L0 8z" }));
  const edges = element("svg", { width, height }, arrow, graph.edges.map(drawEdge));
  return element("div", { class: "canvas", style: `width:${width}px;height:${height}px` }, edges, blocks);
}

function drawCalls(calls) {
  const call = ([depth, callee, line, refusal]) => [
    "  ".repeat(depth), element("span", { class: refusal ? "call" : "" }, callee), " at ", link(run.lines[line]),
    refusal ? `: not inlined (${refusal})\n` : "\n"];
  return element("pre", {}, calls.length ? calls.map(call) : "It has no calls.");
}

/** Shows one view of a compilation: a phase, `calls` or `code`. */
function showCompilation(index, wanted) {
  const compilation = run.compilations[index];
  const status = element("div", { class: "status" });
  const views = new Map([
    ...compilation.graphs.map(graph => [graph.phase, () => drawGraph(graph, status)]),
    ["code", () => element("pre", {}, compilation.code)],
    ["calls", () => drawCalls(compilation.calls)],
  ]);
  const name = views.has(wanted) ? wanted : views.keys().next().value;
  const go = (index, name) => { location.hash = `graph-${index}-${name}`; };
  const options = run.compilations.map((it, at) => it.graphs?.length && element("option", { value: at }, `${at + 1}. ${it.title}`));
  const select = element("select", { "aria-label": "Compilation", onchange: () => go(select.value, name) }, options);
  select.value = index;
  const label = view => ({ code: "machine code", calls: "inlining" })[view] ?? view;
  const tabs = [...views.keys()].map(view => element("button", { "aria-pressed": view === name, onclick: () => go(index, view) }, label(view)));
  const view = element("div", { class: "view", tabindex: 0 }, views.get(name)());
  byId("viewer").replaceChildren(element("div", { class: "controls" }, select, tabs), element("div", { class: "controls" }, graphControls(view)), view, status);
  centre(view.querySelector(".block"), view);
}

function centre(part, view) {
  if (!part) return;
  const [inner, outer] = [part, view].map(it => it.getBoundingClientRect());
  view.scrollBy(inner.left + inner.width / 2 - outer.left - outer.width / 2, inner.top - outer.top - outer.height / 3);
}

/** Buttons that zoom, and that go from one virtual object or allocation to the next. */
function graphControls(view) {
  const canvas = view.querySelector(".canvas");
  if (!canvas) return [];
  const stepper = (role, noun) => {
    const rows = canvas.querySelectorAll(`.row.${role}`);
    let next = 0;
    const step = () => {
      const row = rows[next++ % rows.length];
      centre(row, view);
      row?.onmouseenter();
    };
    return element("button", { class: role, onclick: step, title: "Go to the next" }, counted(rows.length, noun));
  };
  const zoom = (label, factor) => element("button", { onclick: () => {
    const [x, y] = [view.scrollLeft + view.clientWidth / 2, view.scrollTop + view.clientHeight / 2];
    canvas.style.zoom = (canvas.style.zoom || 1) * factor;
    view.scrollTo(x * factor - view.clientWidth / 2, y * factor - view.clientHeight / 2);
  } }, label);
  return [stepper("virtual", "virtual node"), stepper("allocation", "allocation"), zoom("Zoom in", 1.5), zoom("Zoom out", 1 / 1.5)];
}

function showCompilations() {
  const title = ([index, it]) => it.graphs?.length ? element("a", { href: `#graph-${index}-escape` }, it.title) : it.title;
  const remark = it => it.bailout ? `gave up: ${it.bailout}` : !it.graphs.length && faint("not drawn; --dump draws it");
  const columns = [
    ["", "number", ([index]) => `${index + 1}.`],
    ["At", "number", ([, it]) => `${it.finished_ms.toFixed(0)} ms`],
    ["Method", "name", title],
    ["Line", "", ([, it]) => link(run.lines[it.line])],
    ["Bytecode", "number", ([, it]) => !it.bailout && size(it.bytecodes)],
    ["Machine code", "number", ([, it]) => !it.bailout && size(it.code_size)],
    ["Took", "number", ([, it]) => `${it.time_ms.toFixed(1)} ms`],
    ["", "", ([, it]) => remark(it)],
  ];
  const all = [...run.compilations.entries()];
  const own = all.length > ROWS ? all.filter(([, it]) => !it.is_library || it.bailout) : all;
  byId("compilations").append(table(columns, all, own.slice(0, 2 * ROWS)));
}

function showDeoptimizations() {
  const columns = [
    ["Times", "number", it => count(it.count)],
    ["Compiled method", "name", it => it.method],
    ["Reason", "", it => it.reason.replaceAll("_", " ")],
    ["Where", "", it => [`${run.lines[it.line].method} `, link(run.lines[it.line])]],
  ];
  byId("deoptimizations").append(table(columns, run.deoptimizations.toSorted((a, b) => b.count - a.count)));
}

/** Follows the address: `#graph-INDEX-VIEW`, or a line of a file that may be folded. */
function navigate() {
  const [, index, view] = location.hash.match(/^#graph-(\d+)-(.*)$/) ?? [];
  if (run.compilations[index]?.graphs?.length) {
    showCompilation(Number(index), decodeURIComponent(view));
    return byId("graphs").scrollIntoView();
  }
  const target = byId(location.hash.slice(1));
  target?.closest("details")?.setAttribute("open", "");
  target?.scrollIntoView();
}

function start() {
  document.title = byId("title").textContent = `${run.title} on exuvia`;
  const deoptimizations = run.deoptimizations.reduce((sum, it) => sum + it.count, 0);
  byId("summary").append([
    `${size(run.bytes)} allocated at ${counted(run.sites.length, "site")}`, counted(run.collections, "collection"),
    counted(run.compilations.length, "compilation"), `${counted(deoptimizations, "deoptimization")}.`].join(", "));
  showAllocations();
  showSources();
  showCompilations();
  showDeoptimizations();

  // The application's largest compilation has usually inlined the others.
  const drawn = run.compilations.filter(it => it.graphs?.length);
  const first = run.compilations.indexOf(drawn.toSorted((a, b) => a.is_library - b.is_library || b.bytecodes - a.bytecodes)[0]);
  byId("graphs").append(element("div", { id: "viewer" }, faint("Nothing was compiled.")));
  if (first >= 0) showCompilation(first, "escape");
  addEventListener("hashchange", navigate);
  navigate();
}

start();
