// Keeps the first uncaught error in `thrown`, for the browser tests. It is not a module, so that it
// runs before any of them is loaded.

{
  const page = Object.assign(window, { thrown: "" });
  /** @type {(error: Error | string | undefined) => void} */
  const keep = (error) => {
    page.thrown ||= error instanceof Error ? `${error}\n${error.stack}` : `${error}`;
  };
  addEventListener("unhandledrejection", ({ reason }) => keep(reason));
  // The failure of a script to load does not bubble, so it is caught on its way down.
  addEventListener(
    "error",
    ({ target, error, message }) => {
      if (target instanceof HTMLScriptElement) keep(`cannot load ${target.src} or its imports`);
      // A browser reports a resize that it has put off as an error too.
      else if (target === window && !message.startsWith("ResizeObserver")) keep(error ?? message);
    },
    true,
  );
}
