import { Baram, unwrap } from "baram-client";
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

/** Ends the session on the server, and then forgets it. If the server cannot be reached it stays, so that the user can try again. */
export async function logOut(): Promise<void> {
  const result = baram.api.POST("/auth/logout");
  // A session that has ended already is answered with 401, and a token that was given in its place with 400.
  if (![400, 401].includes((await result).response.status)) await unwrap(result);
  token.set("");
}

token.subscribe(() => (baram.token = token.get()));
