"use strict";
// Works out the model that views/calculator describes. A gap is NaN, as it is in Python.
const model = JSON.parse(document.getElementById("model").textContent);
const boxes = [...document.querySelectorAll(".field")];

const ARITHMETIC = {
  "+": (a, b) => a + b,
  "-": (a, b) => a - b,
  "*": (a, b) => a * b,
  "/": (a, b) => a / b,
  "**": Math.pow,
  negative: (a) => -a,
  mean: (...parts) => parts.reduce((a, b) => a + b) / parts.length,
};
const SHAPES = {
  line: (x) => x,
  log: (x, origin) => Math.log(x > 0 ? x : origin),
  cube: (x, origin) => Math.max(x - origin, 0) ** 3,
};
const TERMS = {
  linear: (term, x) => term.weight * SHAPES[term.shape](clipped(x, term.low, term.high) + term.shift, term.origin),
  banded: (term, x) => term.points[term.limits.filter(([at, isBelow]) => (isBelow ? x > at : x >= at)).length],
  by_level: (term, x) => term.points[term.values.indexOf(x)],
};
const LINKS = {
  line: (x) => x,
  asinh: Math.asinh,
};

function clipped(x, low, high) {
  return Math.min(Math.max(x, low ?? -Infinity), high ?? Infinity);
}

function workedOut(tree, values) {
  if (!Array.isArray(tree)) return typeof tree === "string" ? values.get(tree) : tree;
  const [work, ...trees] = tree;
  const parts = trees.map((part) => workedOut(part, values));
  const found = (ARITHMETIC[work] ?? Math[work])(...parts);
  return Number.isFinite(found) && !parts.some(Number.isNaN) ? found : NaN;
}

// The number in a box, and what is wrong with it if it is none.
function typedNumber(field, typed) {
  const text = typed.normalize("NFKC").trim().replace(/[−–]/, "-");
  if (!text || field.missing.some((code) => code.toLowerCase() === text.toLowerCase())) return [NaN, ""];
  if (/^-?[1-9]\d{0,2},\d{3}$/.test(text)) {
    return [NaN, `Thousands, or a fraction? Type ${text.replace(",", "")}, or ${text}0.`];
  }
  if (!/^[-+]?(\d+[.,]?\d*|[.,]\d+)(e[-+]?\d\d?)?$/i.test(text)) return [NaN, "Type the number alone."];
  const value = Number(text.replace(",", "."));
  return [field.missing_numbers.includes(value) ? NaN : value, ""];
}

function doubtAbout(field, value) {
  const [low, high] = field.usable;
  const isOutside = value < (low ?? -Infinity) || value > (high ?? Infinity);
  const isInDoubt = new Map(field.exceptions).get(value) ?? isOutside;
  if (!isInDoubt) return "";
  if (!isOutside) return "This looks like a code for missing.";
  return `Outside the valid range (${low ?? "any"} to ${high ?? "any"}). Is it a slip, or in another unit?`;
}

// Puts a field's value among `values`, and returns whether it can be used.
function read(field, box, values) {
  const input = box.querySelector("input, select");
  let [value, problem] = [NaN, ""];
  if (field.formula !== null) {
    value = Number(workedOut(field.formula, values).toPrecision(12));
    const shown = Number.isNaN(value) ? "" : String(Number(value.toPrecision(6)));
    if (input.value !== shown) box.querySelector(".confirm input").checked = false;
    input.value = shown;
  } else if (field.choices.length) {
    value = input.value ? Number(input.value) : NaN;
  } else {
    [value, problem] = typedNumber(field, input.value);
  }
  const doubt = doubtAbout(field, value);
  box.querySelector(".problem").textContent = problem || doubt;
  box.querySelector(".confirm").hidden = !doubt;
  values.set(field.name, value);
  return !problem && (!doubt || box.querySelector(".confirm input").checked);
}

function passes(test, x) {
  return test.values ? test.values.includes(x) : x >= (test.low ?? -Infinity) && x < (test.high ?? Infinity);
}

function pointsOf(term, values) {
  if (term.kind === "conjunction") {
    return term.tests.every((test) => passes(test, values.get(test.name))) ? term.points : 0;
  }
  const x = values.get(term.name);
  return Number.isNaN(x) ? term.if_missing : TERMS[term.kind](term, x);
}

function scoreOf(values) {
  const { terms, constant, decimals } = model.sum;
  const total = terms.reduce((sum, term) => sum + pointsOf(term, values), constant);
  return decimals === null ? total : Math.round(total * 10 ** decimals) / 10 ** decimals;
}

function riskOf(score) {
  const { intercept, slope, link } = model.calibration;
  return 1 / (1 + Math.exp(-intercept - slope * LINKS[link.shape]((score - link.centre) / link.scale)));
}

function verdictOf(score) {
  const { cutoff, zone, higher_is_worse: isRising, open_ends: isOpen } = model.cut;
  if (cutoff === null) return "undecided";
  if (!zone) return (isRising ? score >= cutoff : score <= cutoff) ? "ill" : "well";
  const [isBelow, isAbove] = [!isOpen[0] && score < zone[0], !isOpen[1] && score > zone[1]];
  if (!isBelow && !isAbove) return "undecided";
  return (isRising ? isAbove : isBelow) ? "ill" : "well";
}

function percent(share) {
  if (share <= 0.005) return "<1%";
  return share >= 0.995 ? ">99%" : `${(100 * share).toFixed(0)}%`;
}

function notesOn(values, score) {
  const notes = model.words.score ? [`The ${model.words.score} is ${Number(score.toPrecision(6))}.`] : [];
  const missing = model.measurements.filter((name) => Number.isNaN(values.get(name)));
  if (missing.length) notes.push(`Not known: ${missing.join(", ")}; so ${model.words.gap}.`);
  for (const { name, trained } of model.fields) {
    if (trained && (values.get(name) < trained[0] || values.get(name) > trained[1])) {
      notes.push(`${name} is outside the training range (${trained[0]} to ${trained[1]}).`);
    }
  }
  return notes.join(" ");
}

function show(answer, notes = "", verdict = "undecided", risk = NaN) {
  document.getElementById("answer").textContent = answer;
  document.getElementById("notes").textContent = notes;
  Object.assign(document.getElementById("result").dataset, { verdict, risk });
}

function update() {
  const values = new Map();
  const usable = model.fields.map((field, place) => read(field, boxes[place], values));
  const known = model.measurements.filter((name) => !Number.isNaN(values.get(name)));
  if (usable.includes(false)) return show("No decision until the value in doubt is corrected or confirmed.");
  if (known.length < model.fewest_known) {
    return show("Enter the patient's values.", "Leave a field empty where it is not known. Too little is known so far.");
  }
  const score = scoreOf(values);
  const [verdict, risk, words] = [verdictOf(score), riskOf(score), model.words];
  const answer = verdict === "undecided" ? `Undecided: ${words.undecided}` : `The model says: ${words[verdict]}`;
  const chance = `Among patients like those it was made from, the risk of ${words.ill} would be ${percent(risk)}.`;
  show(`${answer}.`, `${chance} ${notesOn(values, score)}`, verdict, risk);
}

function forgetPatient() {
  for (const input of document.querySelectorAll("input[type=text], select")) input.value = "";
  for (const tick of document.querySelectorAll(".confirm input")) tick.checked = false;
  update();
}

for (const box of boxes) {
  box.addEventListener("input", (event) => {
    // A confirmation holds for one value only.
    if (event.target.type !== "checkbox") box.querySelector(".confirm input").checked = false;
    update();
  });
}
document.getElementById("next").addEventListener("click", forgetPatient);
forgetPatient();
