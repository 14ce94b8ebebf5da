// Calls a JavaScript function with the arguments on standard input, and prints its result as JSON.
"use strict";

const fs = require("fs");
const { createRequire } = require("module");
const path = require("path");
const vm = require("vm");

// The node types that the sites provide. The source's own take precedence.
globalThis.ListNode = function ListNode(val = 0, next = null) {
  this.val = val;
  this.next = next;
};
globalThis.TreeNode = function TreeNode(val = 0, left = null, right = null) {
  this.val = val;
  this.left = left;
  this.right = right;
};

// The names that the sites provide from packages. Each is loaded when it is first used.
const PACKAGES = {
  _: "lodash",
  PriorityQueue: "@datastructures-js/priority-queue",
  MinPriorityQueue: "@datastructures-js/priority-queue",
  MaxPriorityQueue: "@datastructures-js/priority-queue",
  Queue: "@datastructures-js/queue",
  Deque: "@datastructures-js/deque",
};

function providePackages(requireOwn) {
  for (const [name, id] of Object.entries(PACKAGES)) {
    const set = (value) => Object.defineProperty(globalThis, name, { value, writable: true })[name];
    const get = () => {
      try {
        return set(name === "_" ? requireOwn(id) : requireOwn(id)[name]);
      } catch {
        throw new Error(`the sites provide ${name} from a package; run \`npm install ${id}\` in your project`);
      }
    };
    Object.defineProperty(globalThis, name, { get, set, configurable: true });
  }
}

// Parses a line. An integer that a number cannot hold exactly becomes a BigInt.
function parse(line) {
  if (!/\d{16}|Infinity|NaN/.test(line)) return JSON.parse(line);
  const mark = (token) => (token[0] === '"' ? token : JSON.stringify({ ojrunNumber: token }));
  const marked = line.replace(/"(?:[^"\\]|\\.)*"|-?(?:\d[\d.e+-]*|Infinity|NaN)/g, mark);
  return JSON.parse(marked, (_, value) => {
    const digits = value?.ojrunNumber;
    if (digits === undefined) return value;
    const isExact = Number.isSafeInteger(Number(digits)) || !/^-?\d+$/.test(digits);
    return isExact ? Number(digits) : BigInt(digits);
  });
}

// The fields in which a node has its children.
const LINKS = { list: ["next"], tree: ["left", "right"] };

function decode(value, kind, source) {
  if (kind.array) return value.map((item) => decode(item, kind.array, source));
  if (kind.integer) return BigInt(value);
  if (!LINKS[kind]) return value;
  const Node = kind === "list" ? source.ListNode : source.TreeNode;
  const nodes = value.map((item) => (item === null ? null : new Node(item)));
  let child = 1;
  for (const node of nodes.filter(Boolean)) {
    for (const link of LINKS[kind]) node[link] = nodes[child++] ?? null;
  }
  return nodes[0] ?? null;
}

function encode(value, kind = "any") {
  if (value === null || value === undefined) return LINKS[kind] || kind === "any or node" ? "[]" : "null";
  if (LINKS[kind] && !(LINKS[kind][0] in Object(value))) throw new Error(`the result is not the node of a ${kind}`);
  if (typeof value === "string") return JSON.stringify(value);
  if (typeof value !== "object") return String(value);
  if (value[Symbol.iterator]) return `[${Array.from(value, (item) => encode(item, kind.array))}]`;
  const links = Object.values(LINKS).find((names) => "val" in value && names[0] in value);
  if (!links) {
    const members = Object.entries(value).map(([key, item]) => `${encode(key)}:${encode(item)}`);
    return "{" + members.join(",") + "}";
  }
  const nodes = [value];
  const seen = new Set();
  for (const node of nodes) {
    if (links === LINKS.list && seen.has(node)) throw new Error("the list that was returned has a cycle");
    seen.add(node);
    if (node) nodes.push(...links.map((link) => node[link]));
  }
  while (!nodes[nodes.length - 1]) nodes.pop();
  return encode(nodes.map((node) => node?.val));
}

// Runs the source, and returns its node types and the function or class to call.
function load(call) {
  const filename = path.join(__dirname, call.file);
  const target = call.class ?? call.function.name;
  const text = `${fs.readFileSync(filename, "utf8")}\n;return { ListNode, TreeNode, target: ${target} };`;
  const script = vm.compileFunction(text, ["require", "module", "exports"], { filename });
  // The source's own files have been copied, but the packages of its project have not.
  const requirePackage = createRequire(fs.readFileSync(path.join(__dirname, "ojrun_original.txt"), "utf8"));
  const requireOwn = (id) => (id.startsWith(".") ? require(id) : requirePackage(id));
  providePackages(requireOwn);
  const own = { exports: {} };
  return script(requireOwn, own, own.exports);
}

function run(call, source, lines) {
  const argumentsOf = (signature, line) =>
    line.slice(1).map((value, index) => decode(value, signature.parameters[index]?.kind ?? "any", source));

  if (!call.function) {
    const instance = new source.target(...argumentsOf(call.constructor, lines[0]));
    const results = ["null"];
    for (const line of lines.slice(1)) {
      const method = call.methods[line[0]];
      const result = instance[method.name](...argumentsOf(method, line));
      results.push(method.returns === "void" ? "null" : encode(result, method.returns));
    }
    return `[${results}]`;
  }

  const signature = call.function;
  const values = argumentsOf(signature, lines[0]);
  const owner = call.class && !signature.is_static ? new source.target() : source.target;
  const result = call.class ? owner[signature.name](...values) : owner(...values);
  if (signature.returns !== "void") return encode(result, signature.returns);
  const changed = lines[0].slice(1).findIndex((value) => value instanceof Object);
  return encode(values[changed], signature.parameters[changed]?.kind);
}

// From here on, what the source prints goes to standard error.
process.stdout.write = process.stderr.write.bind(process.stderr);
process.on("uncaughtException", (error) => {
  const lines = String(error?.stack ?? error).split("\n");
  console.error(lines.filter((line) => !line.includes(__filename) && !line.includes("node:")).join("\n"));
  process.exit(1);
});

const call = require("./ojrun_call.json");
const lines = fs.readFileSync(0, "utf8").trimEnd().split("\n").map(parse);
fs.writeFileSync(1, run(call, load(call), lines) + "\n");
