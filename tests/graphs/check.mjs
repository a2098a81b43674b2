// Has Mermaid and Graphviz read drawings, and compares what they understood with the chart.
// Usage: node check.mjs DRAW_CHART NPM_PREFIX CHARTS

import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { createRequire } from "node:module";
import path from "node:path";
import { pathToFileURL } from "node:url";

import { chartOfName, describe, dice, oddNames, randomChart, randomName } from "./charts.mjs";

const [program, prefix, charts] = process.argv.slice(2);
const require = createRequire(path.resolve(prefix, "package.json"));
const load = async (name) => (await import(pathToFileURL(require.resolve(name)))).default;

const { JSDOM } = require("jsdom");
const mermaid13 = await load("mermaid");
const states13 = await load("@mermaid-js/diagram-state");

// Version 11 needs a page, and measures its text.
const { window } = new JSDOM("<body></body>");
Object.assign(globalThis, { window, document: window.document, CSSStyleSheet: window.CSSStyleSheet });
window.SVGElement.prototype.getBBox = () => ({ x: 0, y: 0, width: 50, height: 20 });
window.SVGElement.prototype.getComputedTextLength = () => 50;
window.HTMLCanvasElement.prototype.getContext = () => null;
const mermaid11 = await load("mermaid-11");

function run(command, options, input) {
    const result = spawnSync(command, options, { input, encoding: "utf8" });
    assert.equal(result.stderr, "");
    assert.equal(result.status, 0);
    return result.stdout;
}

const shown = (name) => name.toString().replace(/[\0-\x1f\x7f-\x9f]/g, " ");
const caption = (state) => shown(state.name) + (state.form === "history" ? " (H)" : "");
const regionsOf = (state) => state.children.filter((child) => child.form !== "history");
const decoded = (label) =>
    label.replace(/&#(\d+);|ﬂ°°(\d+)¶ß/g, (_, a, b) => String.fromCodePoint(a ?? b)).replaceAll("\u2060", "");

function entryOf(state) {
    const owner = state.form === "history" ? state.parent : state;
    const { initial } = owner;
    if (initial && !(owner !== state && initial.form === "history" && initial.parent === owner)) return [initial];
    return regionsOf(owner).slice(0, owner.form === "parallel" ? undefined : 1);
}

function arrowsOf({ states, transitions }) {
    const defaults = states.filter((state) => state.form === "history")
        .flatMap((state) => entryOf(state).map((to) => `s${state.id} s${to.id} default`));
    return [...defaults, ...transitions.map(({ from, to, name }) => `s${from.id} s${to.id} ${shown(name)}`)];
}

// Each reader gives nodes, whose kind is state, region, start or end, and edges.
async function read11(text) {
    await mermaid11.parse(text);
    const { nodes, edges } = (await mermaid11.mermaidAPI.getDiagramFromText(text)).db.getData();
    const kinds = { divider: "region", stateStart: "start", stateEnd: "end" };
    return {
        nodes: nodes.map(({ id, parentId, shape, label }) => ({ id, parent: parentId, kind: kinds[shape], label })),
        edges: edges.map(({ start, end, label }) => ({ from: start, to: end, label })),
    };
}

async function read13(text) {
    await mermaid13.parse(text);
    const { model } = states13.parse(text, { config: {} });
    assert.equal(model.direction, "TB");
    const nodes = model.states.map(({ id, parent, kind, descriptions }) => (
        { id, parent, kind: kind === "start" || kind === "end" ? kind : undefined, label: descriptions.join("\n") || id }));
    const regions = model.regions.map((region) => ({ ...region, kind: "region" }));
    return { nodes: [...nodes, ...regions], edges: model.transitions };
}

function checkMermaid(chart, { nodes, edges }) {
    const byId = new Map(nodes.map((node) => [node.id, node]));
    const groupOf = ({ parent }) => (byId.get(parent)?.kind === "region" ? byId.get(parent).parent : parent) ?? "s0";
    const inner = chart.states.slice(1);
    assert.deepEqual(
        nodes.filter((node) => !node.kind && node.id !== "s0")
            .map((node) => `${node.id} in ${groupOf(node)}: ${decoded(node.label)}`).sort(),
        inner.map((state) => `s${state.id} in s${state.parent.id}: ${caption(state)}`).sort());

    const expected = arrowsOf(chart);
    for (const state of chart.states) {
        const regions = state.form === "parallel" ? regionsOf(state) : [];
        const drawn = nodes.filter((node) => node.kind === "region" && node.parent === `s${state.id}`);
        assert.equal(drawn.length, regions.length > 1 ? regions.length : 0, `the regions of s${state.id}`);
        assert.equal(new Set(regions.map(({ id }) => byId.get(`s${id}`).parent)).size, regions.length);
        if (state.form === "final") expected.push(`s${state.id} end of s${state.parent.id} `);
        if (state.children.length === 0) continue;
        for (const to of entryOf(state)) if (!regions.includes(to)) expected.push(`start of s${state.id} s${to.id} `);
    }
    const end = (node) => (node.kind ? `${node.kind} of ${groupOf(node)}` : node.id);
    const arrow = ({ from, to, label }) => `${end(byId.get(from))} ${end(byId.get(to))} ${decoded(label ?? "")}`;
    assert.deepEqual(edges.map(arrow).sort(), expected.sort());
}

function checkGraphviz(chart, text) {
    // The default engine now and then fails to route an arrow between nested clusters.
    const { objects, edges, ...graph } = JSON.parse(run("dot", ["-Kosage", "-Tjson"], text));
    const textOf = (item) => (item._ldraw_ ?? []).filter(({ op }) => op === "T").map((op) => op.text).join("\n");
    assert.equal(textOf(graph), shown(chart.states[0].name));
    const byName = new Map(objects.map((object) => [object.name, object]));
    for (const state of chart.states.slice(1)) {
        const node = byName.get(`s${state.id}`);
        assert.equal(textOf(byName.get(`cluster${state.id}`) ?? node), caption(state));
        const around = [];
        for (let at = state; at.parent; at = at.parent) if (at.children.length > 0) around.push(`cluster${at.id}`);
        assert.deepEqual(objects.filter(({ nodes }) => nodes?.includes(node._gvid)).map(({ name }) => name).sort(),
            around.sort());
    }
    const starts = chart.states.filter((state) => state.children.length > 0)
        .flatMap((state) => entryOf(state).map((to) => `${state.parent ? "s" : "start"}${state.id} s${to.id} `));
    const arrow = (edge) => `${objects[edge.tail].name} ${objects[edge.head].name} ${textOf(edge)}`;
    assert.deepEqual(edges.map(arrow).sort(), [...arrowsOf(chart), ...starts].sort());
}

// Labels are read as Markdown and HTML only when they are drawn. Lines may be wrapped, so spaces do not count.
async function checkPicture(chart, mermaid) {
    const { svg } = await mermaid.render("picture", run(program, ["mermaid"], describe(chart)));
    const page = JSDOM.fragment(svg);
    const squeezed = (text) => text.replace(/[\s\u2060]/g, "");
    const labels = [...page.querySelectorAll("*")].filter(({ localName }) => /^(foreignObject|text)$/.test(localName));
    const names = [...chart.states.slice(1), ...chart.transitions].map(({ name }) => squeezed(shown(name)));
    assert.deepEqual(labels.map((label) => squeezed(label.textContent)).filter(Boolean).sort(),
        names.filter(Boolean).sort());
    assert.deepEqual(labels.flatMap((label) => [...label.querySelectorAll(":not(div, span, p, tspan)")]), []);
}

let failures = 0;
async function check(title, chart, pictured) {
    const text = run(program, ["mermaid"], describe(chart));
    const checks = {
        "Mermaid 11": async () => checkMermaid(chart, await read11(text)),
        "Mermaid 13": async () => checkMermaid(chart, await read13(text)),
        "Graphviz": () => checkGraphviz(chart, run(program, ["graphviz"], describe(chart))),
        "Mermaid 11's picture": () => pictured && checkPicture(chart, mermaid11),
        "Mermaid 13's picture": () => pictured && checkPicture(chart, mermaid13),
    };
    for (const [reader, body] of Object.entries(checks)) {
        try {
            await body();
        } catch (error) {
            if (++failures <= 5) console.log(`${title}, in ${reader}: ${error.message}\n${text}`);
        }
    }
}

for (const name of oddNames) await check(JSON.stringify(name), chartOfName(Buffer.from(name)), true);
for (let seed = 1; seed <= Number(charts); ++seed) {
    const random = dice(Math.imul(seed, 0x9e3779b1));
    await check(`the name of seed ${seed}`, chartOfName(randomName(random)), true);
    await check(`the chart of seed ${seed}`, randomChart(random), false);
}
console.log(`${oddNames.length} odd names, ${charts} random names and ${charts} random charts: ${failures} failures`);
process.exit(failures === 0 ? 0 : 1);
