#!/usr/bin/env node
require("./chunks.cjs").load("main.cjs");
