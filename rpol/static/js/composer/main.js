// Starts what the page has: a thread to follow, a composer, or both.

import { Arrivals } from "./arrivals.js";

const place = document.getElementById("arrivals");
const form = document.getElementById("composer");
const arrivals = place && new Arrivals(place, form);

if (form) import("./composer.js").then(({ start }) => start(form, arrivals));
