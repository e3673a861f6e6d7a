// Replies as DOM nodes. Strings only ever become text nodes, never HTML.

export function element(tag, properties, ...children) {
  const node = Object.assign(document.createElement(tag), properties);
  node.append(...children.filter(Boolean));
  return node;
}

export function button(label, onclick) {
  return element("button", { type: "button", className: "choice", onclick }, label);
}

export function renderQuestion(question) {
  return element("h2", { className: "question" }, element("span", { className: "unseen" }, "问："), question);
}

// `send` is called with the message of the option or suggestion that is chosen.
export function renderReply(reply, send) {
  const messages = [...new Set([...(reply.options ?? []), ...reply.suggestions])];
  return element(
    "div",
    { className: `reply ${reply.kind}` },
    element("p", { className: "headline" }, reply.headline || reply.text),
    reply.holdings?.length && holdingsTable(reply.holdings),
    reply.groups?.length && groupsTable(reply.groups),
    reply.values?.length && element("ul", { className: "names" }, ...reply.values.map((v) => element("li", {}, v))),
    reply.details?.length && detailsList(reply.details),
    reply.understood && reading(reply),
    messages.length &&
      element("div", { className: "choices" }, ...messages.map((message) => button(message, () => send(message)))),
  );
}

function table(className, headings, rows) {
  const cells = ([first, ...rest]) => [
    element("th", { scope: "row" }, first),
    ...rest.map((cell) => element("td", {}, cell)),
  ];
  return element(
    "table",
    { className },
    element("thead", {}, element("tr", {}, ...headings.map((heading) => element("th", { scope: "col" }, heading)))),
    element("tbody", {}, ...rows.map((row) => element("tr", {}, ...cells(row)))),
  );
}

function holdingsTable(holdings) {
  const rows = holdings.map(({ id, title, year }) => [id, title, String(year ?? "—")]);
  return table("holding-rows", ["档号", "题名", "年份"], rows);
}

function groupsTable(groups) {
  const rows = groups.map(({ key, count }) => [key, String(count)]);
  return table("group-rows", ["名称", "数量"], rows);
}

function detailsList(details) {
  const lines = details.flatMap(({ label, values }) => [element("dt", {}, label), element("dd", {}, values.join("、"))]);
  return element("dl", {}, ...lines);
}

function reading({ understood, cypher, params }) {
  const parameters = Object.entries(params).map(([name, value]) => `$${name} = ${JSON.stringify(value)}`);
  return element(
    "div",
    { className: "reading aside" },
    element("p", {}, `理解为：${understood}`),
    cypher &&
      element(
        "details",
        {},
        element("summary", {}, "查询语句（Cypher）"),
        element("pre", {}, [cypher, "", ...parameters].join("\n").trim()),
      ),
  );
}
