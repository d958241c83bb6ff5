import type { Schemas } from "baram-client";

export type Asset = Schemas["Dataset"];

export function nameOf(asset: Asset): string {
  return asset.name || asset.uri;
}

/** All that a search looks at, in lower case. */
export function searchText(asset: Asset): string {
  return [asset.name, asset.uri, ...aliasesOf(asset)].join("\n").toLowerCase();
}

export function aliasesOf(asset: Asset): string[] {
  return asset.aliases.map((alias) => String(alias.name));
}
