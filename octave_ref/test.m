% Label the documents of test-features.txt with the model that train.m left in the
% workspace, and count the mistakes against test-labels.txt.

% Kept fault: the matrix ends at the last document and token that the file names.
N = dlmread('test-features.txt', ' ');
spmatrix = sparse(N(:, 1), N(:, 2), N(:, 3));
test_matrix = full(spmatrix);
[numTestDocs, numTokens] = size(test_matrix);

% The log probability of each document and spam (a), or other mail (b).
log_a = test_matrix * log(prob_tokens_spam)' + log(prob_spam);
log_b = test_matrix * log(prob_tokens_nonspam)' + log(1 - prob_spam);
output = log_a > log_b;

test_labels = dlmread('test-labels.txt');
numdocs_wrong = sum(xor(output, test_labels));
fraction_wrong = numdocs_wrong / numTestDocs;

display(numdocs_wrong);
display(fraction_wrong);
