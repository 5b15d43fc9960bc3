// The pages, in the order of the navigation. A page is an object with these fields:
//
//   path, label         Its name in the address, and in the navigation.
//   load(place)         Asks the server, and gives plain data. It runs again whenever the store may have changed.
//   view(data, place)   Builds the content. It runs again only if the data or the place is different.
//   title(data)         Optional. The tab's title, if that is not the label.
//   arrive(place)       Optional. Runs when the reader has come here anew, and the content is drawn.
//   count(place)        Optional. Gives the number to show beside the label.
//   changesByItself     Optional. True if the data can change while the scope's memories do not.
//   spansScopes         Optional. True if the page is shown even where the scope is unknown.

import { agentPage } from "./agent.js";
import { memoriesPage } from "./memories.js";
import { reviewPage } from "./review.js";
import { statusPage } from "./status.js";
import { timelinePage } from "./timeline.js";

export const PAGES = [
  memoriesPage,
  reviewPage,
  agentPage,
  timelinePage,
  statusPage,
];
