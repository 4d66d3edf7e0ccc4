// A view has a title, and `create` gives its elements and the `load` that fills them for a route.

import activity from "./activity.js";
import conversations from "./conversations.js";
import lessons from "./lessons.js";
import memories from "./memories.js";
import queue from "./queue.js";
import review from "./review.js";

// In the order of their number keys.
export const VIEWS = { "": memories, review, activity, queue, conversations, lessons };
