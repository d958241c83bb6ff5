// Compiled and run against the installed package and a real server by ../../clients_test.go.
import assert from "node:assert/strict";
import { readFile, writeFile } from "node:fs/promises";
import { resolve } from "node:path";
import { test } from "node:test";
import { Baram, BaramError, paginate, PausedError, unwrap } from "baram-client";

const server = process.env.BARAM_SERVER!;
const baram = new Baram({ server });
await baram.login("admin", process.env.BARAM_PASSWORD!);
const uploaded = await baram.upload({
  "greet.yaml": await readFile("greet.yaml", "utf8"),
  "held.yaml": await readFile("held.yaml", "utf8"),
  "lib/인사.txt": "안녕 ",
});

test("a run is triggered, awaited and read", async () => {
  assert.deepEqual(
    uploaded.dags.map((dag) => dag.dag_id),
    ["greet", "held"],
  );
  const dag_run_id = "a+b:c";
  const run = await baram.triggerAndWait("greet", { dag_run_id, conf: { name: "Ada" } });
  assert.equal(run.state, "success");
  let log = "";
  for await (const text of baram.followLog({ dag_id: "greet", dag_run_id, task_id: "hello", try_number: 1 })) log += text;
  assert.match(log, /안녕 Ada/);
  assert.equal((await baram.triggerAndWait("greet", { conf: { code: 3 } })).state, "failed");
});

test("results come with the run", async () => {
  const run = await baram.triggerAndWait("greet", { conf: { name: "Ada" } }, { result: ["hello"] });
  assert.deepEqual(run.results, { hello: "안녕 Ada" });
  await assert.rejects(baram.triggerAndWait("greet", { dag_run_id: "never" }, { result: ["helo"] }), { status: 400 });
  await assert.rejects(baram.wait("greet", "never"), { status: 404 });
});

test("a downloaded version is uploaded unchanged", async () => {
  const { dags } = await baram.upload({ "greet.tar.gz": await baram.download("greet", 1) });
  assert.deepEqual(
    dags.map((dag) => [dag.dag_id, dag.changed]),
    [["greet", false]],
  );
});

test("a trigger whose answer is lost makes one run", async () => {
  let lost = false;
  const outages: boolean[] = [];
  const flaky = new Baram({
    server,
    token: baram.token,
    async fetch(request) {
      const response = await fetch(request);
      if (lost) return response;
      lost = true;
      throw new TypeError("fetch failed");
    },
  });
  await flaky.trigger("greet", { dag_run_id: "once" }, { onOutage: (cause) => outages.push(cause !== null) });
  assert.deepEqual(outages, [true, false]);
});

test("logs and events come while the task runs", async () => {
  const file = resolve("go");
  const events = baram.events({ dag_id: "held", type: ["dag_run"] });
  assert.deepEqual((await events.next()).value, { type: "reset" });
  await baram.trigger("held", { dag_run_id: "live", conf: { file } });
  let log = "";
  for await (const text of baram.followLog({ dag_id: "held", dag_run_id: "live", task_id: "hold", try_number: 1 })) {
    if ((log += text).includes("before1")) await writeFile(file, "");
  }
  assert.match(log, /before1[^]*after2/);
  for await (const event of events) if (event.type === "dag_run" && event.state === "success") break;
});

test("a paused DAG ends the wait", async () => {
  const params = { path: { dag_id: "held" }, query: { update_mask: ["is_paused"] } };
  await unwrap(baram.api.PATCH("/dags/{dag_id}", { params, body: { is_paused: true } }));
  await assert.rejects(baram.triggerAndWait("held"), PausedError);
});

test("paging goes on past a short page", async () => {
  const keys = ["a", "b", "c/d", "e", "f"];
  for (const key of keys) await unwrap(baram.api.POST("/variables", { body: { key, value: "" } }));
  const seen = [];
  const fetchPage = ({ offset }: { offset: number }) => baram.api.GET("/variables", { params: { query: { offset, limit: 2 } } });
  for await (const variable of paginate(fetchPage, (body) => body.variables)) seen.push(variable.key);
  assert.deepEqual(seen, keys);
});

test("a refusal has its status and its findings", async () => {
  await assert.rejects(baram.upload({ "bad.yaml": "dag_id: bad\ntasks: [{task_id: a, operator: empty}]\nshedule: none" }), (error) => {
    assert.ok(error instanceof BaramError);
    assert.deepEqual([error.status, error.findings[0]?.file, error.findings[0]?.line], [400, "bad.yaml", 3]);
    return true;
  });
  await assert.rejects(new Baram({ server }).trigger("greet"), { status: 401 });
  // @ts-expect-error The types know the parameters.
  await assert.rejects(unwrap(baram.api.GET("/dags", { params: { query: { limit: "many" } } })), { status: 400 });
});
