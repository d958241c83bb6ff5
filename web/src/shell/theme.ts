import { Stored } from "../api/stored";

export const theme = new Stored<"system" | "light" | "dark">("baram:theme", "system");

function apply(): void {
  document.documentElement.dataset.theme = theme.get();
}

theme.subscribe(apply);
apply();
