% Find the threshold at which nbayesclassifier is most often right, on the mails of
% spamTest.mat, shuffled and split 6:4.
% The shuffle draws from rand, so seed it first to repeat a run: rand('twister', 1)
% To try your own thresholds, set thresholds to a row of them first.

% Naive Bayes is nearly always sure of itself, so the steps are finer at the ends.
if ~exist('thresholds', 'var')
    thresholds = [1e-20 1e-12 1e-6 0.001 0.1 0.5 0.9 0.999 0.999999];
end

mails = load('spamTest.mat');
m = size(mails.Xtest, 1);
[~, order] = sort(rand(m, 1));
trainnum = floor(6 * m / 10);

traindata = mails.Xtest(order(1:trainnum), :);
trainlabel = mails.ytest(order(1:trainnum));
testdata = mails.Xtest(order(trainnum + 1:end), :);
testlabel = mails.ytest(order(trainnum + 1:end));
clear mails;

predictions = zeros(m - trainnum, numel(thresholds));
accuracies = zeros(1, numel(thresholds));
for k = 1:numel(thresholds)
    [predictions(:, k), accuracies(k)] = ...
        nbayesclassifier(traindata, trainlabel, testdata, testlabel, thresholds(k));
    fprintf('%-6g %.2f%%\n', thresholds(k), 100 * accuracies(k));
end

[best_accuracy, k] = max(accuracies);
best_threshold = thresholds(k);
fprintf('Best threshold: %g\n', best_threshold);
