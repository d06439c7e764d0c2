#!/usr/bin/env node
import * as readline from "node:readline";
import process, { stdout as out } from "process";
const lines = [];
for await (const line of readline.createInterface({ input: process.stdin })) lines.push(line);
const a = lines[1].split(" ").map(Number), row = [...a];
for (let i = a.length - 1; i >= 0; i--)
    for (let j = i + 1; j < a.length; j++) row[j] = Math.max(a[i] - row[j], a[j] - row[j - 1]);
out.write(`${row.at(-1) >= 0}\n`);
