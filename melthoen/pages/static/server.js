// Asking the server that `melthoen serve` runs.

import { tr } from "./words.js";

export async function askServer(command, request) {
  try {
    const response = await fetch(`/api/${command}`, {
      method: "POST",
      headers: { "Content-Type": "application/json" },
      body: JSON.stringify(request),
    });
    return response.ok ? await response.json() : { error: await response.text() };
  } catch {
    return {
      closed: true,
      error: tr("The table does not answer. Is “melthoen serve” still running?"),
    };
  }
}
