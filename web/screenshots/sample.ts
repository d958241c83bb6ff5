import { unwrap } from "baram-client";
import { writeFileSync } from "node:fs";
import { password, type Server } from "../tests/fixtures";

const sales = (batch: number, tools: string): string => `# Loads each day's sales into the warehouse.
dag_id: daily_sales
description: Load the day's orders, and publish the revenue report.
doc_md: |
  # Daily sales
  Loads **orders**, customers and refunds, and builds the tables that the revenue report reads.

  ## If it fails
  - \`build_revenue\` fails when an exchange rate is missing. Add the rate, and rerun.
  - Everything else is safe to clear.
tags: [finance, warehouse]
schedule: "0 6 * * *"
start_date: 2024-01-01
params: {batch_size: ${batch}, region: eu, full_refresh: false}
params_schema:
  batch_size: {type: integer, minimum: 1, description: Rows in each insert.}
  region: {enum: [eu, us, apac]}
default_args: {operator: bash, bash_command: "sleep 0.$((RANDOM % 6 + 2)); echo $((RANDOM * 7))"}
task_groups:
  - {group_id: extract, upstream: wait_for_export}
  - {group_id: transform, upstream: extract}
tasks:
  - {task_id: wait_for_export}
  - {task_id: orders, group: extract}
  - {task_id: customers, group: extract}
  - {task_id: refunds, group: extract}
  - {task_id: exchange_rates, group: extract}
  - {task_id: clean_orders, group: transform}
  - task_id: build_revenue
    group: transform
    upstream: clean_orders
    env: {PATH: "${tools}:/usr/bin:/bin", GAP: "{{ dag_run.conf.get('gap', '') }}"}
    bash_command: build-revenue --date {{ ds }} --batch {{ params.batch_size }}
  - {task_id: build_cohorts, group: transform, upstream: clean_orders}
  - {task_id: load_region, upstream: transform, expand: {env: [{R: eu}, {R: us}, {R: apac}]}, append_env: true}
  - {task_id: check_totals, upstream: load_region}
  - {task_id: publish, upstream: check_totals, outlets: ["warehouse://sales/revenue"]}
  - {task_id: clean_up, upstream: publish}
`;

const buildRevenue = `#!/bin/bash
say() { echo "[$(date -u +%FT%T+00:00)] $*"; }
say "INFO - Building revenue for $2 in batches of $4"
for currency in EUR USD GBP JPY KRW CHF SEK; do say "INFO - Converted $((RANDOM + 900)) orders in $currency"; sleep 0.1; done
[ -z "$GAP" ] && exit
say "WARNING - The rates for $2 list 7 of 8 currencies"
echo "LookupError: no exchange rate for $GAP on $2"
exit 1
`;

const others = {
  "report.yaml": `{dag_id: revenue_report, description: Render and send the revenue report., tags: [finance], schedule: {datasets: {any: ["warehouse://sales/revenue", "warehouse://crm/accounts"]}},
    tasks: [{task_id: render, operator: bash, bash_command: echo done, outlets: ["s3://reports/revenue"]}]}`,
  "crm.yaml": `{dag_id: crm_sync, description: Copy accounts from the CRM., tags: [warehouse], schedule: "@hourly", start_date: 2024-01-01,
    tasks: [{task_id: copy, operator: bash, bash_command: echo done, outlets: ["warehouse://crm/accounts"]}]}`,
  "train.yaml": `{dag_id: train_forecast, description: Train the demand forecast., tags: [ml], default_args: {operator: bash, executor: queue, bash_command: exec sleep 600},
    tasks: [{task_id: features}, {task_id: fit, queue: gpu}, {task_id: evaluate, upstream: [features, fit]}]}`,
  "archive.yaml": `{dag_id: archive_logs, description: Move old logs to cold storage., tags: [platform], schedule: "@weekly", start_date: 2024-01-01, is_paused_upon_creation: true,
    tasks: [{task_id: move, operator: empty}]}`,
};

/** Fills a server with a small team's DAGs and their history, and returns the id of a run that failed. */
export async function fill({ admin, dags, scratch, url }: Server): Promise<string> {
  const { api } = admin;
  writeFileSync(`${scratch}/build-revenue`, buildRevenue, { mode: 0o755 });
  writeFileSync(`${dags}/inventory.yaml`, "dag_id: inventory\ntasks:\n  - {task_id: count, operator: bsah}\n");
  await unwrap(
    api.POST("/connections", {
      body: {
        connection_id: "warehouse",
        conn_type: "postgres",
        host: "db.example.com",
        port: 5432,
        login: "etl",
        password,
        description: "The reporting warehouse",
      },
    }),
  );
  await unwrap(api.POST("/variables", { body: { key: "report_currency", value: "EUR", description: "What revenue is converted to" } }));
  await unwrap(api.POST("/pools", { body: { name: "warehouse", slots: 8, description: "Connections to the warehouse" } }));
  await unwrap(api.POST("/users", { body: { username: "analyst", password, roles: [{ name: "Viewer" }] } }));
  await unwrap(
    api.POST("/webhooks", { body: { url: `${url}/no-receiver`, types: ["task.failed"], description: "Page whoever is on call" } }),
  );
  await admin.upload({ ...others, "sales.yaml": sales(500, scratch) });
  await admin.upload({ "sales.yaml": sales(2000, scratch) });
  const day = (ago: number): string => `${new Date(Date.now() - ago * 86_400_000).toISOString().slice(0, 10)}T06:00:00Z`;
  await unwrap(api.POST("/backfills", { body: { dag_id: "daily_sales", from_date: day(17), to_date: day(12), max_active_runs: 3 } }));
  for (let ago = 11; ago > 2; ago--)
    await admin.triggerAndWait("daily_sales", { logical_date: day(ago), conf: { gap: ago === 8 ? "DKK" : "" } });
  const failed = await admin.triggerAndWait("daily_sales", { logical_date: day(0), conf: { gap: "NOK" } });
  await admin.trigger("train_forecast", { dag_run_id: "weekly" });
  return failed.dag_run_id!;
}
