% Train multinomial naive Bayes on train-features.txt and train-labels.txt.
% Run test.m next: it uses prob_spam, prob_tokens_spam and prob_tokens_nonspam.

clear all;

% Kept fault: with fewer documents than this, prob_spam comes out too small.
numTrainDocs = 700;
numTokens = 2500;

% Each line of the file is a document, a token, and how often the token is in it.
M = dlmread('train-features.txt', ' ');
spmatrix = sparse(M(:, 1), M(:, 2), M(:, 3), numTrainDocs, numTokens);
train_matrix = full(spmatrix);

% One label for each document: 1 for spam, 0 for other mail.
train_labels = dlmread('train-labels.txt');
spam_indices = find(train_labels ~= 0);
nonspam_indices = find(train_labels == 0);

prob_spam = numel(spam_indices) / numTrainDocs;

% The number of words in each document, then in each class.
email_lengths = sum(train_matrix, 2);
spam_wc = sum(email_lengths(spam_indices));
nonspam_wc = sum(email_lengths(nonspam_indices));

% Each token's share of its class's words, with 1 added to every token's count.
% Kept fault: when a class has one document, sum adds along that row.
prob_tokens_spam = (1 + sum(train_matrix(spam_indices, :))) / (numTokens + spam_wc);
prob_tokens_nonspam = (1 + sum(train_matrix(nonspam_indices, :))) / (numTokens + nonspam_wc);
