import { Maximize2, Minimize2, X } from "lucide-react";
import type { ReactNode } from "react";
import { setAddress, useAddress } from "../ui/address";

export function PanelHeader({
  above,
  title,
  state,
  children,
}: {
  above: ReactNode;
  title: string;
  state?: ReactNode;
  children?: ReactNode;
}): ReactNode {
  const { wide, dag_run_id, task_id } = useAddress();
  const close = (): void =>
    setAddress({ dag_run_id: task_id && dag_run_id, task_id: null, map_index: null, try_number: null, tab: null, wide: null, page: null });
  return (
    <header>
      <div className="row above">
        <small className="grow clip">{above}</small>
        <button
          className="plain"
          aria-label={wide ? "Narrow the panel" : "Widen the panel"}
          onClick={() => setAddress({ wide: wide ? null : 1 })}
        >
          {wide ? <Minimize2 /> : <Maximize2 />}
        </button>
        <button className="plain" aria-label="Close the panel" onClick={close}>
          <X />
        </button>
      </div>
      <div className="row">
        <h2>{title}</h2>
        {state}
        <span className="grow" />
        <div className="row">{children}</div>
      </div>
    </header>
  );
}
