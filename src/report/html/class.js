// The class report's data.

const { problems, students, concerns, alike, pairs, ...course } = block("class");
const titleOf = (slug) => problems.find((problem) => problem.slug === slug)?.title ?? slug;
const maxTotal = round(problems.reduce((sum, problem) => sum + problem.max, 0));

