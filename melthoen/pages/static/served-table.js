// The play table, with the engine in a server.

import { askServer } from "./server.js";
import { PlayTable } from "./table.js";

new PlayTable(askServer);
