// The page as it opens: one function for each section.

const CONCERNS = {
  "not-graded": ["Not graded", "The judge could not decide. None of these is a zero."],
  "hard-case": ["Cases that nearly everyone fails", "Check the case against the statement."],
  "wrong-format": ["Right answer, wrong format", "The first failure looks like a matter of how the answer is written."],
  "compile-error": ["Compile errors", "A small slip can cost every point."],
  "borderline-time": ["Borderline times", "These could go the other way on another machine."],
};

const totals = students.map(({ total }) => total).filter((total) => total !== null).sort((a, b) => a - b);
const none = (text) => el("p.quiet", text);
const studentLink = (index, slug) => button("link", () => openStudent(index, slug), students[index].name);

function figures() {
  const having = (status) => students.filter((student) => student.status === status).length;
  const middle = (totals.length - 1) / 2;
  const outOf = (value) => (totals.length ? [round(value), quiet(` of ${maxTotal}`)] : "–");
  return [
    ["Students", students.length],
    ["Graded", having("graded")],
    ["Not graded", having("not-graded")],
    ["Missing", having("missing")],
    ["Excused", having("excused")],
    ["Median", outOf((totals[Math.floor(middle)] + totals[Math.ceil(middle)]) / 2)],
  ].map(([name, value]) => el("div.card", el("dt", name), el("dd", value)));
}

function attention() {
  if (!concerns.length) return none("Nothing stands out.");
  const draw = ({ student, problem, text }) => [
    student !== null && [studentLink(student, problem), " "],
    problem && quiet(titleOf(problem)),
    el("div.message", text),
  ];
  const card = ([kind, [title, advice]]) => {
    const found = concerns.filter((concern) => concern.kind === kind);
    const heading = el("h3", title, " ", el("span.badge", found.length));
    return found.length > 0 && el(`div.card.concern.${kind}`, heading, none(advice), shortList(4, found, draw));
  };
  return el("div.columns", Object.entries(CONCERNS).map(card));
}

function studentRow(index) {
  const { id, name, cells, total, status, adjustments } = students[index];
  const cell = ([verdict, score], column) => {
    if (!verdict) return el("td", score ?? quiet("–"));
    const { slug, title } = problems[column];
    const open = button("cell", () => openStudent(index, slug), badge(verdict), " ", score);
    open.ariaLabel = `${verdict} ${score ?? "no score"}, ${title}, ${name}`;
    return el("td", open);
  };
  const heading = el("th", studentLink(index), id !== name && quiet(` ${id}`));
  heading.scope = "row";
  const standing = el("td", el(`span.status.${status}`, status), adjustments.length > 0 && quiet(", adjusted"));
  return el("tr", heading, cells.map(cell), el("td.total", total ?? quiet("–")), standing);
}

function studentTable() {
  const columns = [
    ["Student", (student) => student.name],
    ...problems.map(({ title }, column) => [title, (student) => student.cells[column][1]]),
    ["Total", (student) => student.total],
    ["Status", (student) => student.status],
  ];
  const searched = students.map(({ name, id, aliases, status, cells }) =>
    [name, id, ...aliases, status, ...cells.map(([verdict]) => verdict)].join(" ").toLowerCase(),
  );
  const collator = new Intl.Collator(undefined, { numeric: true });
  const order = students.map((_, index) => index);
  const [body, rest] = [el("tbody"), el("div")];
  const headings = columns.map(([title], column) => el("th", button("sort", () => sortBy(column), title)));

  function sortBy(column) {
    const sign = headings[column].ariaSort === "ascending" ? -1 : 1;
    for (const heading of headings) heading.removeAttribute("aria-sort");
    headings[column].setAttribute("aria-sort", sign > 0 ? "ascending" : "descending");
    const keys = students.map(columns[column][1]);
    // No score is not a low score, so it comes last in both directions.
    const compare = (a, b) =>
      a === null || b === null ? (a === null) - (b === null) : sign * (typeof a === "string" ? collator.compare(a, b) : a - b);
    order.sort((a, b) => compare(keys[a], keys[b]));
    draw();
  }

  function draw() {
    const words = $("#search").value.toLowerCase().split(/\s+/);
    const found = order.filter((index) => words.every((word) => searched[index].includes(word)));
    rest.replaceChildren(firstOf(100, found, studentRow, body) ?? "");
    $("#matches").textContent = `${found.length} of ${count(students.length, "student")}`;
  }

  $("#search").oninput = draw;
  sortBy(0);
  return [el("div.card.scrolls", el("table", el("thead", el("tr", headings)), body)), rest];
}

function failingAlike() {
  if (!alike.length) return none("No two students fail in the same way.");
  const draw = ({ problem, verdict, evidence, students: members }) => {
    const names = el("p.chips");
    return [
      el("h3", badge(verdict), ` ${count(members.length, "student")} `, quiet(titleOf(problem))),
      el("p.message", evidence),
      names,
      firstOf(12, members, (index) => studentLink(index, problem), names),
    ];
  };
  return el("div.card", shortList(6, alike, draw));
}

function histogram() {
  if (!totals.length || !maxTotal) return none("Nobody has a total.");
  const bins = Array(10).fill(0);
  for (const total of totals) bins[Math.max(0, Math.min(9, Math.floor(round((total * 1000) / maxTotal) / 100)))] += 1;
  const column = (number, bin) => {
    const bar = el("span.bar");
    bar.style.height = `${(number / Math.max(...bins)) * 8}rem`;
    const range = bin === 9 ? "90–100%" : `${bin * 10}–${bin * 10 + 9}%`;
    return Object.assign(el("li", number, bar, quiet(range)), { ariaLabel: `${range}: ${count(number, "student")}` });
  };
  return [none(`Students by their share of the ${maxTotal} points.`), el("ol.card.histogram", bins.map(column))];
}

function failureRates() {
  const draw = ([id, ran, failed]) => [
    el("span", id),
    meter(ran && failed / ran, true),
    ran ? el("span", percent(failed / ran), quiet(` ${failed} of ${ran}`)) : quiet("not run"),
  ];
  const rate = ([, ran, failed]) => (ran ? failed / ran : -1);
  const card = ({ title, cases }) =>
    el("div.card.rates", el("h3", title), cases.length ? shortList(8, [...cases].sort((a, b) => rate(b) - rate(a)), draw) : none("No case was run."));
  return el("div.columns", problems.map(card));
}

function similarPairs() {
  if (!pairs.length) return none("No pair stands out.");
  const draw = (pair) => [
    meter(pair.score),
    `${percent(pair.score)} `,
    button("link", () => openPair(pair), pair.sides.map(({ student }) => students[student].name).join(" and ")),
    quiet(` ${titleOf(pair.problem)}`),
  ];
  return el("div.card", shortList(10, pairs, draw));
}

function fileNotes() {
  const all = [...course.notes.map((note) => [null, note]), ...students.flatMap(({ notes }, index) => notes.map((note) => [index, note]))];
  const draw = ([index, note]) => [index !== null && studentLink(index), el("div.message", note)];
  return all.length ? el("div.card", shortList(10, all, draw)) : none("There are none.");
}

// By the id of its element in page.html. Another view of the class is one more entry here and there.
const SECTIONS = { figures, attention, students: studentTable, alike: failingAlike, scores: histogram, cases: failureRates, similar: similarPairs, notes: fileNotes };

for (const [id, draw] of Object.entries(SECTIONS)) {
  const heading = fill($(`#${id}`), draw()).querySelector("h2");
  if (heading) fill($("nav"), Object.assign(el("a", heading.textContent), { href: `#${id}` }));
}
$("#subtitle").textContent = problems.map(({ title }) => title).join(" · ");
fill(
  $("footer"),
  el("p", "This report holds secret cases and everyone's code. Give students their feedback files instead."),
  el("p", `Walls: ${course.walls.join(", ") || "none"}`),
  Object.entries(course.toolchains).map(([language, version]) => el("div", `${language}: ${version}`)),
);

// Paper has no buttons.
addEventListener("beforeprint", () => {
  for (const more of ($("dialog[open]") ?? $("main")).querySelectorAll(".more")) more.click();
});
