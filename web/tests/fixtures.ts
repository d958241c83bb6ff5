import { test as base, expect, type Page } from "@playwright/test";
import { Baram } from "baram-client";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdirSync } from "node:fs";
import { type AddressInfo, createServer } from "node:net";
import { fileURLToPath } from "node:url";

export const password = "correct horse battery";
const binary = process.env.TEST_BINARY ?? fileURLToPath(new URL("../../bin/baram", import.meta.url));

export interface Server {
  /** The server's address. It has a path prefix, so that every test also checks that one works. */
  url: string;
  admin: Baram;
  /** A folder that tasks and the test can both use. */
  scratch: string;
  start: () => Promise<void>;
  stop: () => Promise<void>;
}

async function freePort(): Promise<number> {
  const probe = createServer().listen(0, "127.0.0.1");
  await once(probe, "listening");
  const { port } = probe.address() as AddressInfo;
  await once(probe.close(), "close");
  return port;
}

/** Each test gets a server of its own, and fails if its page throws, breaks the policy or calls another host. */
export const test = base.extend<{ server: Server; open: (path: string) => Promise<void> }>({
  server: async ({ page }, use, info) => {
    const address = `127.0.0.1:${await freePort()}`;
    const url = `http://${address}/tools/baram`;
    const flags = ["serve", "--listen", address, "--base-url", url, "--data-dir", info.outputPath("data")];
    const server: Server = { url, admin: new Baram({ server: url }), scratch: info.outputPath("scratch"), start, stop: () => Promise.resolve() };
    async function start(): Promise<void> {
      const child = spawn(binary, flags, { env: { ...process.env, BARAM_ADMIN_PASSWORD: password } });
      const exited = once(child, "exit");
      server.stop = async () => void (child.kill("SIGKILL"), await exited);
      let output = "";
      await new Promise<void>((resolve, reject) => {
        for (const stream of [child.stdout, child.stderr]) stream.on("data", (text: Buffer) => (output += text.toString()).includes("is ready at") && resolve());
        exited.then(() => reject(new Error(`the server ended:\n${output}`)), reject);
      });
    }
    const faults: string[] = [];
    page.on("pageerror", (error) => faults.push(error.message));
    page.on("console", (message) => /Content.Security.Policy|Trusted/.test(message.text()) && faults.push(message.text()));
    page.on("request", (request) => /^(data|blob):/.test(request.url()) || request.url().startsWith(url) || faults.push(`asked for ${request.url()}`));
    mkdirSync(server.scratch, { recursive: true });
    try {
      await start();
      await server.admin.login("admin", password);
      await use(server);
    } finally {
      await server.stop();
    }
    expect(faults).toEqual([]);
  },

  /** Opens a page as the admin. */
  open: async ({ page, server }, use) => {
    await page.addInitScript((token) => localStorage.setItem("baram/tools/baram:token", token), server.admin.token!);
    await use(async (path) => void (await page.goto(server.url + path)));
  },
});

export async function logIn(page: Page, username: string, secret = password): Promise<void> {
  await page.getByLabel("Username").fill(username);
  await page.getByLabel("Password").fill(secret);
  await page.keyboard.press("Enter");
}

export function button(page: Page, name: string): ReturnType<Page["getByRole"]> {
  return page.getByRole("button", { name, exact: true });
}

/** Presses a button of the open dialog, and waits for the dialog to close. */
export async function confirm(page: Page, name: string): Promise<void> {
  await page.getByRole("dialog").getByRole("button", { name, exact: true }).click();
  await expect(page.getByRole("dialog")).toHaveCount(0);
}

export function upload(server: Server, ...dags: ({ dag_id: string } & Record<string, unknown>)[]): Promise<unknown> {
  return server.admin.upload(Object.fromEntries(dags.map((dag) => [`${dag.dag_id}.json`, JSON.stringify(dag)])));
}

export function bash(task_id: string, bash_command: string, ...upstream: string[]): Record<string, unknown> {
  return { task_id, operator: "bash", bash_command, upstream };
}
