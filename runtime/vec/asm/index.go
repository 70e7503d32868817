package main

var indexKernels = []kernel{}
