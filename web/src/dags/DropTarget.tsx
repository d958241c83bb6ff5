import { type ReactNode, useEffect, useState } from "react";
import { Dialog } from "../ui/Dialog";
import { Problem } from "../ui/feedback";
import { droppedFiles, type Picked } from "./droppedFiles";
import { UploadForm } from "./Upload";

/** Takes files that are dropped anywhere in the window, and offers to upload them. */
export function DropTarget(): ReactNode {
  const [hovering, setHovering] = useState(false);
  const [dropped, setDropped] = useState<Picked | Error>();
  useEffect(() => {
    const stop = new AbortController();
    const on = (type: "dragover" | "dragleave" | "drop", handle: (event: DragEvent) => void): void =>
      addEventListener(type, (event) => event.dataTransfer?.types.includes("Files") && handle(event), stop);
    on("dragover", (event) => {
      event.preventDefault();
      setHovering(!document.querySelector("dialog"));
    });
    on("dragleave", (event) => event.relatedTarget ?? setHovering(false));
    on("drop", (event) => {
      event.preventDefault();
      setHovering(false);
      // An open dialog has a place of its own for files, or no use for them.
      if (!document.querySelector("dialog")) droppedFiles(event.dataTransfer!).then(setDropped, setDropped);
    });
    return () => stop.abort();
  }, []);
  if (hovering) return <div className="drop-cover">Drop DAG files to upload them</div>;
  return (
    dropped && (
      <Dialog title="Upload DAGs" onClose={() => setDropped(undefined)}>
        {dropped instanceof Error ? (
          <div className="padded">
            <Problem error={dropped} />
          </div>
        ) : (
          <UploadForm initial={dropped} />
        )}
      </Dialog>
    )
  );
}
