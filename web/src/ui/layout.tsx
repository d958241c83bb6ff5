import { Search } from "lucide-react";
import { Fragment, type ReactNode } from "react";
import { Link } from "wouter";
import { pretty } from "../api/json";
import { setAddress, useAddress } from "./address";
import { nothing } from "./time";

export function Page({
  title,
  about,
  actions,
  children,
}: {
  title: string;
  about?: string;
  actions?: ReactNode;
  children: ReactNode;
}): ReactNode {
  return (
    <div className="page stack">
      <title>{`${title} · Baram`}</title>
      <header className="row">
        <div className="grow">
          <h1>{title}</h1>
          {about && <p className="muted">{about}</p>}
        </div>
        {actions}
      </header>
      {children}
    </div>
  );
}

export function Tabs({
  label,
  tabs,
  current,
  href,
}: {
  label: string;
  tabs: Record<string, string>;
  current: string;
  href: (tab: string) => string;
}): ReactNode {
  return (
    <nav className="tabs" aria-label={label}>
      {Object.entries(tabs).map(([tab, text]) => (
        <Link key={tab} href={href(tab)} aria-current={tab === current ? "page" : undefined}>
          {text}
        </Link>
      ))}
    </nav>
  );
}

/** A list of names and values. One that is undefined is left out, and one that is null or empty shows a dash. */
export function Facts({ of }: { of: Record<string, ReactNode> }): ReactNode {
  return (
    <dl className="facts">
      {Object.entries(of).map(
        ([name, value]) =>
          value !== undefined && (
            <Fragment key={name}>
              <dt>{name}</dt>
              <dd>{value === null || value === "" ? nothing : value}</dd>
            </Fragment>
          ),
      )}
    </dl>
  );
}

const longestValue = 200_000;

export function Value({ of }: { of: unknown }): ReactNode {
  const text = pretty(of);
  const rest = text.length - longestValue;
  return (
    <pre className="value" tabIndex={0}>
      {text.slice(0, longestValue)}
      {rest > 0 && `\n… and ${rest.toLocaleString("en")} more characters, which the API returns`}
    </pre>
  );
}

/** A search box whose text is kept in the address. */
export function SearchFilter({ name, label }: { name: string; label: string }): ReactNode {
  const value = useAddress()[name] ?? "";
  return (
    <label className="search">
      <Search />
      <input
        type="search"
        aria-label={label}
        placeholder={label}
        value={value}
        onChange={(event) => setAddress({ [name]: event.target.value, page: null }, true)}
      />
    </label>
  );
}

/** A menu whose choice is kept in the address. Its first option is the default. */
export function ChoiceFilter({
  name,
  label,
  options,
}: {
  name: string;
  label: string;
  options: [value: string, text: string][];
}): ReactNode {
  return (
    <select
      aria-label={label}
      value={useAddress()[name] ?? ""}
      onChange={(event) => setAddress({ [name]: event.target.value, page: null })}
    >
      {options.map(([value, text]) => (
        <option key={value} value={value}>
          {text}
        </option>
      ))}
    </select>
  );
}

/** A bar of shares, each in the colour of a state. The text beside it must give the numbers. */
export function Meter({ parts, total }: { parts: Record<string, number>; total: number }): ReactNode {
  return (
    <span className="meter" aria-hidden>
      {Object.entries(parts).map(([state, n]) => (
        <span key={state} data-state={state} style={{ width: `${(100 * n) / Math.max(1, total)}%` }} />
      ))}
    </span>
  );
}
