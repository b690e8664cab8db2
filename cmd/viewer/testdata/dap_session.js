// Steps through sum.cl of the current folder with the test client of VS Code's authors. The argument is the viewer.
const assert = require("node:assert/strict");
const { spawn } = require("node:child_process");
const path = require("node:path");
const { DebugClient } = require("@vscode/debugadapter-testsupport");

// The adapter is started as the extension's manifest says, but in another folder.
const manifest = require("../../../packaging/vscode/package.json").contributes.debuggers[0];
const adapter = spawn(process.argv[2], manifest.runtimeArgs, { cwd: "/", stdio: ["pipe", "pipe", "inherit"] });
const client = new DebugClient("", "", manifest.type);
client.defaultTimeout = 120000; // only a guard against a hang
client.connect(adapter.stdout, adapter.stdin);

const kernel = path.resolve("sum.cl");
const thread = { threadId: 1 };

async function stopsAt(request, reason, file, line) {
  await Promise.all([client.assertStoppedLocation(reason, { path: path.resolve(file), line }), request]);
}

async function evaluate(expression, frameId = 1) {
  return (await client.evaluateRequest({ expression, frameId, context: "watch" })).body.result;
}

async function locals() {
  const { scopes } = (await client.scopesRequest({ frameId: 1 })).body;
  const { variables } = (await client.variablesRequest({ variablesReference: scopes[0].variablesReference })).body;
  return Object.fromEntries(variables.map((v) => [v.name, v.value]));
}

async function session() {
  const launch = { program: "sum.cl", args: ["--size", "4x4"], cwd: process.cwd(), pixel: "3,1" };
  await client.hitBreakpoint(launch, { path: kernel, line: 4 });

  const wanted = [{ line: 6, condition: "i * 2 == 2" }, { line: 7 }, { line: 8, condition: "nothing > 1" }];
  const { breakpoints } = (await client.setBreakpointsRequest({ source: { path: kernel }, breakpoints: wanted })).body;
  assert.deepEqual(breakpoints.map((b) => b.verified), [true, false, false]);
  await stopsAt(client.continueRequest(thread), "breakpoint", "sum.cl", 6);
  assert.equal((await locals()).total, "1");

  await stopsAt(client.stepInRequest(thread), "step", "square.h", 1);
  await stopsAt(client.nextRequest(thread), "step", "square.h", 2);
  assert.equal(await evaluate("v"), "2");
  assert.equal(await evaluate("square(total + 2)", 2), "9");
  await assert.rejects(evaluate("v +"));
  await stopsAt(client.stepOutRequest(thread), "step", "sum.cl", 5);
  assert.equal((await locals()).total, "5");
  await stopsAt(client.stepBackRequest(thread), "breakpoint", "sum.cl", 6);
  assert.equal((await locals()).total, "1");

  await stopsAt(client.continueRequest(thread), "step", "sum.cl", 11);
  assert.equal(await evaluate("total"), "14");
  await stopsAt(client.reverseContinueRequest(thread), "breakpoint", "sum.cl", 6);
  await stopsAt(client.evaluateRequest({ expression: "pixel 1,2", context: "repl" }), "entry", "sum.cl", 2);
  await stopsAt(client.continueRequest(thread), "step", "sum.cl", 11);
  assert.equal(await evaluate("total"), "4");
  await Promise.all([client.waitForEvent("terminated"), client.continueRequest(thread)]);
  await client.disconnectRequest();
}

session().then(
  () => {
    console.log("done");
    process.exit(0); // The client leaves its timers running.
  },
  (error) => {
    console.error(error);
    process.exit(1);
  },
);
