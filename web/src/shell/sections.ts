import {
  Braces,
  Database,
  Gauge,
  KeyRound,
  type LucideIcon,
  Play,
  Plug,
  ScrollText,
  Server,
  Users as People,
  Webhook,
  Workflow,
} from "lucide-react";
import type { ReactNode } from "react";
import { AuditLog } from "../admin/AuditLog";
import { Connections } from "../admin/Connections";
import { Pools } from "../admin/Pools";
import { Tokens } from "../admin/Tokens";
import { Users } from "../admin/Users";
import { Variables } from "../admin/Variables";
import { Webhooks } from "../admin/Webhooks";
import { Workers } from "../admin/Workers";
import type { Operation } from "../api/queries";
import { Assets } from "../assets/Assets";
import { DagList } from "../dags/DagList";
import { AllRuns } from "../run/RunList";

interface Section {
  path: string;
  label: string;
  Icon: LucideIcon;
  needs: Operation;
  Page: () => ReactNode;
}

/** The pages of the menu, in groups. The server answers the same paths: see server/ui.go. */
export const sections: Section[][] = [
  [
    { path: "/", label: "DAGs", Icon: Workflow, needs: "get_dags", Page: DagList },
    { path: "/runs", label: "Runs", Icon: Play, needs: "get_dag_runs", Page: AllRuns },
    { path: "/datasets", label: "Assets", Icon: Database, needs: "get_datasets", Page: Assets },
  ],
  [
    { path: "/connections", label: "Connections", Icon: Plug, needs: "get_connections", Page: Connections },
    { path: "/variables", label: "Variables", Icon: Braces, needs: "get_variables", Page: Variables },
    { path: "/pools", label: "Pools", Icon: Gauge, needs: "get_pools", Page: Pools },
    { path: "/workers", label: "Workers", Icon: Server, needs: "get_workers", Page: Workers },
    { path: "/webhooks", label: "Webhooks", Icon: Webhook, needs: "get_webhook_deliveries", Page: Webhooks },
  ],
  [
    { path: "/users", label: "Users", Icon: People, needs: "get_users", Page: Users },
    { path: "/tokens", label: "Tokens", Icon: KeyRound, needs: "get_tokens", Page: Tokens },
    { path: "/audit", label: "Audit log", Icon: ScrollText, needs: "get_event_logs", Page: AuditLog },
  ],
];
