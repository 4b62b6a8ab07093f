% The kind of script that is already there: it prints, plots and waits for a key.
clear all; close all;
x = [1 2; 2 4; 3 6];
plot(standardize(x));
pause;
disp(outliers([x; 40 5], 1.4));
disp(roundTo([0.2 1.7], 0.5));
