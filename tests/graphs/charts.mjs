// Random charts, and odd names for them.

export function dice(seed) {
    const below = (count) => {
        seed = (Math.imul(seed, 1664525) + 1013904223) >>> 0;
        return Math.floor((seed / 2 ** 32) * count);
    };
    return { below, pick: (list) => list[below(list.length)] };
}

export const oddNames = [
    "1. Intro", "1) a", "1.", "v1.5", "- a", "+ a", "# a", "> a", "---", "===", "    code", " a ", "a  b", "*a*",
    "**a**", "_a_", "__a__", "a_b_c", "«_a_»", "—_a_—", "×_a_×", "~~a~~", "`a`", "[a](b)", "![a](b)", "www.a.invalid",
    "a://b.invalid", "a@b.invalid", "<b>a</b>", "<br>", "<!--", "&amp;", "&#65;", "#65;", "#lt;", "ﬂ°lt¶ß",
    "ﬂ°°65¶ß", "$$x$$", "fa:fa-user", "DIRECTION LR", "direction TB", "Direction\tBT", "direction\u00a0RL",
    "direction\u3000LR", "direction\ufeffLR", "a\u2028b", "direction", "%% a", "%%{init: {}}%%", "state", "as", "as b",
    "note", "end note", "click", "href", "default", "class a b", "classDef a fill:#f00;", "style a fill:#f00;",
    "scale 1 width", "hide empty description", "accTitle: a", "accDescr { a }", "stateDiagram", "[*]", "-->", "--",
    "<<fork>>", "[[choice]]", "a:::b", "a : b", "a;b", "{", "}", '"', "'", "\\", "a\\", "\\n", "\\N", "\\G", "\\l",
    '\\"', "a\nb", "a\rb", "\0", "\x7f", "\x85", " ", "s1", "s2", "root", "__proto__", "a|b", "é", "状態", "🙂",
];

// A name is bytes, which need not be UTF-8.
export function randomName(random) {
    const piece = () => {
        if (random.below(3) > 0) return Buffer.from(random.pick(oddNames));
        return Buffer.from([random.below(4) > 0 ? 32 + random.below(95) : 255]);
    };
    return Buffer.concat(Array.from({ length: 1 + random.below(3) }, piece));
}

// States are in document order, as they are numbered in a drawing.
function addState(chart, parent, name, form) {
    const state = { id: chart.states.length, parent, name, form, children: [], initial: null };
    chart.states.push(state);
    parent?.children.push(state);
    return state;
}

// It is the name of the chart, of a group and of a message, and the start of a state's.
export function chartOfName(name) {
    const chart = { states: [], transitions: [] };
    const root = addState(chart, null, name, "compound");
    const group = addState(chart, root, name, "compound");
    const leaf = addState(chart, group, Buffer.concat([name, Buffer.from("Ω")]), "leaf");
    chart.transitions.push({ from: leaf, to: addState(chart, root, Buffer.from("Ω"), "leaf"), name });
    return chart;
}

export function randomChart(random) {
    const chart = { states: [], transitions: [] };
    const name = () => Buffer.concat([randomName(random), Buffer.from(`Ω${chart.states.length}`)]);
    const grow = (parent, depth) => {
        const group = depth === 0 || (depth < 4 && random.below(2) === 0);
        const canEnd = parent?.form === "compound" && random.below(5) === 0;
        const form = !group ? (canEnd ? "final" : "leaf") : random.below(3) === 0 ? "parallel" : "compound";
        const state = addState(chart, parent, name(), form);
        if (!group) return;
        const history = () => depth > 0 && random.below(6) === 0 && addState(chart, state, name(), "history");
        for (let count = 1 + random.below(3); count > 0; --count) {
            history();
            grow(state, depth + 1);
        }
        history();
        if (random.below(2) === 0) state.initial = random.pick(chart.states.slice(state.id + 1));
    };
    grow(null, 0);
    const sources = chart.states.filter((state) => state.form !== "history" && state.form !== "final");
    for (let count = random.below(6); count > 0; --count) {
        const [from, to] = [random.pick(sources), random.pick(chart.states.slice(1))];
        chart.transitions.push({ from, to, name: Buffer.concat([name(), Buffer.from(`-${count}`)]) });
    }
    return chart;
}

// The input of draw_chart.
export function describe({ states, transitions }) {
    const lines = [states[0].name.toString("hex")];
    for (const { id, parent, name, form } of states) {
        if (parent) lines.push(`state ${parent.id} ${name.toString("hex")}`);
        if (form !== "leaf" && form !== "compound") lines.push(`${form} ${id}`);
    }
    for (const { id, initial } of states) if (initial) lines.push(`initial ${id} ${initial.id}`);
    for (const { from, to, name } of transitions) lines.push(`on ${from.id} ${to.id} ${name.toString("hex")}`);
    return lines.join("\n");
}
