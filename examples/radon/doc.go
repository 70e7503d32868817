// Package radon is a multilevel regression whose groups have labels. Its data
// are simulated, with mu = 1.4, tau = 0.4, beta = -0.7 and sigma = 0.7.
package radon
