import { Baram } from "baram-client";
import { Stored } from "./stored";

/** The path under which the server is offered: empty, or such as /tools/baram. */
export const prefix = new URL(document.baseURI).pathname.replace(/\/$/, "");

/** The login. It is sent as a header and never as a cookie, so another site cannot make the browser use it. */
export const token = new Stored<string>(`baram${prefix}:token`, "");

export const baram = new Baram({
  server: prefix,
  token: token.get(),
  async fetch(request) {
    const response = await fetch(request);
    // A late answer to an earlier login must not end the present one.
    if (response.status === 401 && request.headers.get("Authorization") === `Bearer ${token.get()}`) token.set("");
    return response;
  },
});

token.subscribe(() => (baram.token = token.get()));
